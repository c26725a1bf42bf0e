"""DataFrames of draws, which carry the description of their run."""

import json
import os
import struct
import tempfile
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._errors import InvalidInputError, NotConvergedError
from ._process import run
from ._result import Result

# What is long is kept as JSON text, since pandas copies attrs at every step.
_KEY = "carom"

# A mapping holds a file open, of which a process may have only so many.
_LEAST_MAPPED_BYTES = 64 << 20


def load(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Read an .npz file that Carom wrote, and warn if its run had not converged."""
    draws = read_draws(Path(path))
    if not (info := json.loads(_run_of(draws)["info"]))["converged"]:
        warnings.warn(f"{path}: the run has not converged: {info.get('reason')}", stacklevel=2)
    return draws


def read_draws(
    path: Path, summary: str | None = None, columns: int | None = None, *, private: bool = False
) -> pd.DataFrame:
    """Load an .npz file as one row a draw, chain after chain.

    A private file is one that nothing will change, so it can be mapped rather than copied.
    """
    if path.suffix.lower() != ".npz":
        raise InvalidInputError(f"{path} is not an .npz file; pandas reads CSV and Parquet")
    with np.load(path) as stored:
        names, info = stored["names"].tolist(), stored["info"].item()
        entry = stored.zip.getinfo("draws.npy")
        if entry.compress_type == zipfile.ZIP_STORED:
            # Windows cannot remove a file that is mapped.
            mapped = private and os.name == "posix" and entry.file_size >= _LEAST_MAPPED_BYTES
            draws = _read_uncompressed(path, entry.header_offset, mapped)
        else:
            draws = stored["draws"]
        with stored.zip.open(entry) as array:
            header = array.read(entry.file_size - draws.nbytes)
    values = draws.reshape(-1, len(names))[:, :columns]
    # The archive's own checksum serves, unless columns are left out.
    start, checksum = zlib.crc32(header), entry.CRC
    if values.size < draws.size:
        checksum = zlib.crc32(np.ascontiguousarray(values).data, start)
    frame = pd.DataFrame(values, columns=names[:columns], copy=False)
    shape = list(draws.shape[:2])
    frame.attrs[_KEY] = {
        "shape": shape,
        "fingerprint": [start, checksum, values.shape[1]],
        "names": json.dumps(names),
        "info": info,
        "summary": summary or info,
    }
    return frame


def _read_uncompressed(path: Path, offset: int, mapped: bool) -> Any:
    """Read an array from a zip file in one go, where numpy.load would copy it twice."""
    with path.open("rb") as file:
        file.seek(offset)
        name_size, extra_size = struct.unpack("<26x2H", file.read(30))
        file.seek(name_size + extra_size, os.SEEK_CUR)
        if not mapped:
            return np.lib.format.read_array(file)
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        return np.asarray(np.memmap(file, dtype, "c", file.tell(), shape))


def write_draws(path: Path, draws: pd.DataFrame) -> None:
    names = [str(name) for name in draws.columns]
    arrays: dict[str, Any] = {"draws": _by_chain(draws), "names": np.array(names)}
    if _KEY in draws.attrs:
        stored = _run_of(draws)
        info = json.loads(stored["info"])
        position = {name: j for j, name in enumerate(json.loads(stored["names"]))}
        for side in info.keys() & {"lower", "upper"}:
            info[side] = [
                info[side][position[name]] if name in position else None for name in names
            ]
        if not _is_unchanged(draws):
            for variable in info.get("description", {}).get("variables", []):
                variable.pop("range", None)
        arrays["info"] = np.array(json.dumps(info))
    np.savez(path, **arrays)


def diagnostics(draws: pd.DataFrame) -> Result:
    """Judge the draws as they are now: `converged`, `min_ess`, `max_rhat`, `statistics`.

    While the frame is as its run gave it, this is the run's whole summary, with its `seed`.
    """
    if _is_unchanged(draws):
        return Result(json.loads(_run_of(draws)["summary"]))
    found, info = _diagnose(draws), json.loads(_run_of(draws)["info"])
    if not info["converged"]:
        found.update(converged=False, reason=info.get("reason"))
    return found


def statistics(draws: pd.DataFrame) -> pd.DataFrame:
    """Return each column's mean, its standard error, sd, ESS and R-hat, as the frame is now."""
    found = diagnostics(draws).get("statistics") or _diagnose(draws).statistics
    # A run may have had more variables than its frame shows.
    return pd.DataFrame(found[: draws.shape[1]]).set_index("name").astype(float)


def _is_unchanged(draws: pd.DataFrame) -> bool:
    stored = _run_of(draws)
    start, checksum, width = stored["fingerprint"]
    if list(draws.columns) != json.loads(stored["names"])[:width]:
        return False
    return bool(zlib.crc32(_by_chain(draws).data, start) == checksum)


def _diagnose(draws: pd.DataFrame) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draws.npz")
        names = np.array([str(name) for name in draws.columns])
        np.savez(path, draws=_by_chain(draws), names=names)
        try:
            return run("diagnose", path, progress=False)
        except NotConvergedError as error:
            if not isinstance(error.result, Result):
                raise
            return error.result


def to_arviz(draws: pd.DataFrame) -> Any:
    """Return the draws as ArviZ data, with their chains and a variable for each column.

    ArviZ cannot take the names "chain" and "draw" or a slash, so these gain or become a "_".
    """
    import arviz

    chains, posterior = _by_chain(draws), {}
    names = [str(name) for name in draws.columns]
    usable = {name for name in names if "/" not in name} - {"chain", "draw"}
    for j, name in enumerate(names):
        key = name.replace("/", "_")
        while key in posterior or key in ("chain", "draw") or (key != name and key in usable):
            key += "_"
        posterior[key] = chains[:, :, j]
    if arviz.__version__.startswith("0."):
        return arviz.from_dict(posterior=posterior)
    return arviz.from_dict({"posterior": posterior})


def _run_of(draws: pd.DataFrame) -> Any:
    if _KEY not in draws.attrs:
        raise InvalidInputError("this DataFrame does not come from one run of carom.sample")
    return draws.attrs[_KEY]


def _by_chain(draws: pd.DataFrame) -> NDArray[np.float64]:
    """Shape draws as chain, draw, variable. Once rows are dropped or moved, they are one chain."""
    chains, length = _run_of(draws)["shape"] if _KEY in draws.attrs else (0, 0)
    if not draws.index.equals(pd.RangeIndex(chains * length)):
        chains, length = 1, len(draws)
    try:
        values: NDArray[np.float64] = np.ascontiguousarray(draws, dtype=float)
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"draws must all be numbers: {error}") from None
    return values.reshape(chains, length, draws.shape[1])
