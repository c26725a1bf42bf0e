"""Turning what a function was given into files for the command."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from ._cobra import from_cobra
from ._draws import write_draws
from ._errors import CaromError, InvalidInputError
from ._normal import PARTS, as_array, labels
from ._polytope import Hull, Polytope, from_polytope
from ._process import FilePath
from ._result import Result


class CobraModel(Protocol):
    """A cobra.Model, described so that COBRApy need not be installed."""

    @property
    def reactions(self) -> Any: ...
    @property
    def solver(self) -> Any: ...


Model: TypeAlias = FilePath | CobraModel | Polytope | Hull | tuple[Any, Any]
"""A file, a live COBRApy model, a Polytope, a Hull, or the pair (A, b) of `A @ x <= b`."""

Draws: TypeAlias = FilePath | pd.DataFrame

_SHEETS = {"bounds", "medium", "measured"}


class Files:
    """A folder of inputs. Each method passes a path through, and writes anything else."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def model(self, model: Model, *, name: str = "model") -> FilePath:
        if isinstance(model, str | os.PathLike):
            return model
        if isinstance(model, Hull):
            path = self._path(f"{name}.ext")
            model.write(path)
            return path
        if isinstance(model, tuple) and len(model) == 2:
            model = Polytope(*model)
        if isinstance(model, Polytope):
            arrays = from_polytope(model)
        elif hasattr(model, "reactions"):
            arrays = from_cobra(model)
        else:
            raise TypeError(
                "a model is a path, a cobra.Model, a Polytope, a Hull or (A, b), "
                f"not {type(model).__name__}"
            )
        path = self._path(f"{name}.arrays")
        arrays.write(path)
        return path

    def edits(self, flags: dict[str, Any]) -> dict[str, Any]:
        """Put files in the place of sheets and matrices, and text in that of an objective."""
        flags = flags | {key: self._sheet(flags[key], key) for key in flags.keys() & _SHEETS}
        flags |= {key: self._law_part(flags, key) for key in flags.keys() & PARTS}
        objective = flags.get("objective")
        if isinstance(objective, Mapping):
            terms = (f"{weight} * `{_id(key)}`" for key, weight in objective.items())
            flags["objective"] = " + ".join(terms)
        return flags

    def _law_part(self, flags: dict[str, Any], name: str) -> FilePath | None:
        part = flags[name]
        if part is None or isinstance(part, str | os.PathLike):
            return part
        if hasattr(part, "tocoo"):
            return self._sparse(part.tocoo())
        part = as_array(part, name)
        if labels(part):
            path = self._path(f"{name}.csv")
            (part.rename(name) if part.ndim == 1 else part).to_csv(path)
            return path
        if name == "mean" and part.ndim == 0:  # one number stands for all
            shapes = [np.shape(flags.get(matrix, 0)) for matrix in PARTS]
            part = np.full(max(shapes)[:1], part)
        path = self._path(f"{name}.npy")
        np.save(path, part)
        return path

    def _sheet(self, sheet: Any, name: str) -> Any:
        if name.startswith("medium") and isinstance(sheet, Mapping | pd.Series):
            uptakes = [(_id(key), uptake) for key, uptake in sheet.items()]
            sheet = pd.DataFrame(uptakes, columns=["id", "uptake"])
        if name.startswith("measured") and isinstance(sheet, Mapping):
            measurements = [(_id(key), *pair) for key, pair in sheet.items()]
            sheet = pd.DataFrame(measurements, columns=["id", "value", "sd"])
        if not isinstance(sheet, pd.DataFrame):
            return sheet
        return self.table(sheet, index=not pd.api.types.is_integer_dtype(sheet.index), name=name)

    def conditions(self, table: FilePath | pd.DataFrame | None) -> FilePath | None:
        """Write a batch's table, in which a cell may be a list."""
        if not isinstance(table, pd.DataFrame):
            return table
        cells = table.astype(object)
        for heading in cells.columns.intersection(["medium", "measured"]):
            sheets = enumerate(cells[heading])
            cells[heading] = [self._sheet(cell, f"{heading}{k}") for k, cell in sheets]
        cells = cells.map(_listed, na_action="ignore")
        if not pd.api.types.is_integer_dtype(table.index):
            cells = cells.rename_axis("name").reset_index()
        # The command would look for these beside the table.
        for heading in cells.columns.intersection(["model", "file", *sorted(_SHEETS)]):
            cells[heading] = cells[heading].map(_absolute, na_action="ignore")
        return self.table(cells, index=False, name="conditions")

    def draws(self, draws: Draws, name: str) -> FilePath:
        if isinstance(draws, str | os.PathLike):
            return draws
        if not isinstance(draws, pd.DataFrame | np.ndarray):
            raise TypeError(f"draws are a path or a DataFrame, not {type(draws).__name__}")
        path = self._path(f"{name}.npz")
        write_draws(path, pd.DataFrame(draws) if isinstance(draws, np.ndarray) else draws)
        return path

    def result(self, result: Result, name: str) -> Path:
        path = self._path(f"{name}.json")
        path.write_text(json.dumps(result, default=str), "utf-8")
        return path

    def names(self, names: int | FilePath | Iterable[Any] | None) -> int | FilePath | None:
        """Write a list with one name on each line."""
        if isinstance(names, str) or not isinstance(names, Iterable):
            return names
        path = self._path("names.txt")
        path.write_text("".join(f"{name}\n" for name in names), "utf-8")
        return path

    def table(self, table: Any, *, index: bool, name: str = "table") -> FilePath:
        """Write a matrix with every digit. Only a DataFrame has labels."""
        if isinstance(table, str | os.PathLike):
            return table
        if hasattr(table, "tocoo"):
            return self._sparse(table.tocoo())
        path = self._path(f"{name}.csv")
        if isinstance(table, np.ndarray) and table.ndim == 2 and table.dtype == np.float64:
            np.savetxt(path, table, fmt="%.17g", delimiter=",")  # three times as fast as pandas
            return path
        labelled = isinstance(table, pd.DataFrame)
        pd.DataFrame(table).to_csv(path, header=labelled, index=labelled and index)
        return path

    def chain(self, matrix: Any) -> FilePath:
        """Write the matrix of a chain, in binary if it has no labels and no missing entry."""
        if isinstance(matrix, np.ndarray) and matrix.ndim == 2 and matrix.dtype.kind in "iuf":
            values = np.ascontiguousarray(np.ma.filled(matrix, 0), np.float64)
            if values.shape[0] == values.shape[1] and np.isfinite(values).all():
                path = self._path("matrix.npy")
                np.save(path, values)
                return path
        return self.table(matrix, index=True)

    def _sparse(self, matrix: Any) -> Path:
        path = self._path("matrix.mtx")
        sizes = f"{matrix.shape[0]} {matrix.shape[1]} {matrix.nnz}"
        header = f"%%MatrixMarket matrix coordinate real general\n{sizes}"
        entries = np.column_stack([matrix.row + 1, matrix.col + 1, matrix.data])
        np.savetxt(path, entries, fmt="%d %d %.17g", header=header, comments="")
        return path

    def _path(self, name: str) -> Path:
        if Path(name).name != name:
            raise InvalidInputError(f"{name!r} cannot be the name of a file")
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / name


def _id(item: object) -> str:
    return str(getattr(item, "id", item))


def _listed(cell: object) -> str:
    items = cell if isinstance(cell, list | tuple) else [cell]
    return ";".join(_id(item) for item in items)


def _absolute(paths: str) -> str:
    return ";".join(str(Path(path).absolute()) for path in paths.split(";") if path)


@contextmanager
def scratch() -> Iterator[Files]:
    with tempfile.TemporaryDirectory(prefix="carom-") as folder:
        try:
            yield Files(Path(folder))
        except CaromError as error:
            # The folder's name would mean nothing to the user.
            message = str(error).replace(folder + os.sep, "").removeprefix("model.arrays: ")
            error.args = (message,)
            raise
