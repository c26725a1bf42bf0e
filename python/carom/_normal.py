"""Normal laws given as NumPy, SciPy or pandas arrays."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ._errors import InvalidInputError
from ._polytope import Polytope

PARTS = ("covariance", "precision", "mean")


def labels(part: Any) -> list[str] | None:
    """Return the names on a Series or dictionary, or on a DataFrame's columns or else its rows."""
    part = pd.Series(part) if isinstance(part, dict) else part
    axes = part.axes[::-1] if isinstance(part, pd.Series | pd.DataFrame) else []
    return next((list(a) for a in axes if all(isinstance(name, str) for name in a)), None)


def as_array(part: Any, name: str) -> Any:
    """Return a part with names as pandas data, and any other as floats."""
    if isinstance(part, dict):
        part = pd.Series(part)
    try:
        values = np.asarray(part, dtype="<f8")
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"{name} is not an array of numbers: {error}") from None
    if not np.isfinite(values).all():
        raise InvalidInputError(f"{name} holds NaN, None or an infinite number")
    return values if labels(part) is None else part.astype(float)


def under_law(model: Any, flags: dict[str, Any]) -> Any:
    """Give a polytope that has no names those of its normal law, or else their number."""
    body = Polytope(*model) if isinstance(model, tuple) and len(model) == 2 else model
    parts = [flags[name] for name in PARTS if flags.get(name) is not None]
    if not parts or not isinstance(body, Polytope) or body.names is not None:
        return model
    if any(map(labels, [body.A, body.A_eq, body.lower, body.upper, body.objective])):
        return model
    arrays = [part for part in parts if not isinstance(part, str | os.PathLike)]
    names = next(filter(None, map(labels, arrays)), None)
    if names is None and not any(map(np.shape, [body.A, body.A_eq, body.lower, body.upper])):
        count = max((size for part in arrays for size in np.shape(part)), default=0)
        names = [f"x{j + 1}" for j in range(count)] or None
    return replace(body, names=names)


def box(lower: Any, upper: Any, flags: dict[str, Any]) -> Polytope:
    """Return a box whose labelled sides may leave out some of the law's variables."""
    names = under_law(Polytope(), flags).names

    def side(limits: Any, absent: float) -> Any:
        given = labels(limits)
        if given is None:
            return absent if limits is None else limits
        if names is None:
            return pd.Series(limits)
        if unknown := set(given).difference(names):
            raise InvalidInputError(f"the normal law has no variable {min(unknown)!r}")
        return pd.Series(limits).reindex(names, fill_value=absent).to_numpy()

    return Polytope(lower=side(lower, -np.inf), upper=side(upper, np.inf), names=names)
