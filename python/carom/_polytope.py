"""Models given as NumPy, SciPy or pandas arrays."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Arrays
from ._errors import InvalidInputError


@dataclass(frozen=True, eq=False)
class Polytope:
    """The points with `A @ x <= b`, `A_eq @ x == b_eq` and `lower <= x <= upper`.

    Any part may be left out, and a single number stands for a whole vector. Matrices
    may be dense or sparse. Variables are free unless bounded, unlike in SciPy's
    `linprog`. They are called `names`, or a DataFrame's columns, or x1, x2, ...
    Labelled inputs must agree in their order. Only `fraction=` uses the objective.
    """

    A: Any = None
    b: ArrayLike | None = None
    _: KW_ONLY
    A_eq: Any = None
    b_eq: ArrayLike | None = None
    lower: ArrayLike = -np.inf
    upper: ArrayLike = np.inf
    names: Sequence[str] | None = None
    objective: ArrayLike = 0.0
    maximize: bool = False


@dataclass(frozen=True, eq=False)
class Hull:
    """The convex hull of points, which are the rows of an array, in the variables x1, x2, ..."""

    points: ArrayLike

    def write(self, path: Path) -> None:
        """Write cdd's list of vertices, with every digit."""
        points = np.asarray(self.points, dtype=float)
        if points.ndim != 2 or points.size == 0 or not np.isfinite(points).all():
            raise InvalidInputError("a hull needs a matrix of finite numbers, one point a row")
        rows = np.column_stack([np.ones(len(points)), points])
        header = f"V-representation\nbegin\n{rows.shape[0]} {rows.shape[1]} real"
        np.savetxt(path, rows, fmt="%.17g", header=header, footer="end", comments="")


def from_polytope(body: Polytope) -> Arrays:
    names = _names(body)
    below, b = _block("A", body.A, "b", body.b, len(names))
    equal, b_eq = _block("A_eq", body.A_eq, "b_eq", body.b_eq, len(names))
    return Arrays(
        names=names,
        lower=_vector("lower", body.lower, len(names)),
        upper=_vector("upper", body.upper, len(names)),
        row_names=[f"A[{i}]" for i in range(len(b))] + [f"A_eq[{i}]" for i in range(len(b_eq))],
        row_lower=np.concatenate([np.full(len(b), -np.inf), b_eq]),
        row_upper=np.concatenate([b, b_eq]),
        term_rows=np.concatenate([below[0], equal[0] + len(b)]),
        term_variables=np.concatenate([below[1], equal[1]]),
        coefficients=np.concatenate([below[2], equal[2]]),
        costs=_vector("objective", body.objective, len(names)),
        maximize=body.maximize,
    )


def _names(body: Polytope) -> list[str]:
    matrices = [matrix for matrix in (body.A, body.A_eq) if matrix is not None]
    vectors: list[Any] = [body.lower, body.upper, body.objective]
    labels = [list(matrix.columns) for matrix in matrices if hasattr(matrix, "columns")]
    labels += [list(vector.keys()) for vector in vectors if hasattr(vector, "keys")]
    if any(each != labels[0] for each in labels):
        raise InvalidInputError("the labelled arrays list different variables, or in other orders")
    if body.names is not None:
        return [str(name) for name in body.names]
    if labels and all(isinstance(label, str) for label in labels[0]):
        return labels[0]
    widths = [np.shape(part)[-1] for part in matrices + vectors if np.shape(part)]
    if not widths:
        raise InvalidInputError("nothing says how many variables there are; give names or a matrix")
    return [f"x{j + 1}" for j in range(widths[0])]


def _block(
    name: str, matrix: Any, rhs_name: str, rhs: ArrayLike | None, width: int
) -> tuple[list[NDArray[Any]], NDArray[np.float64]]:
    """Return a matrix's rows, columns and values, and its right-hand side."""
    if matrix is None and rhs is None:
        matrix, rhs = np.empty((0, width)), 0
    if matrix is None or rhs is None:
        raise InvalidInputError(f"{name} and {rhs_name} must be given together")
    if hasattr(matrix, "tocoo"):
        matrix = matrix.tocoo()
        terms = [matrix.row, matrix.col, matrix.data]
    else:
        matrix = np.atleast_2d(np.asarray(matrix, dtype=float))
        terms = [*matrix.nonzero(), matrix[matrix != 0]]
    if matrix.shape[1:] != (width,):
        raise InvalidInputError(f"{name} has shape {matrix.shape}, but there are {width} variables")
    return terms, _vector(rhs_name, rhs, matrix.shape[0])


def _vector(name: str, values: ArrayLike, size: int) -> NDArray[np.float64]:
    vector = np.asarray(values, dtype=float)
    if vector.ndim > 0 and vector.size != size:
        raise InvalidInputError(f"{name} has {vector.size} entries where {size} are needed")
    if np.isnan(vector).any():
        raise InvalidInputError(f"{name} holds NaN or None; write an absent limit as numpy.inf")
    return np.broadcast_to(vector.ravel(), size)
