"""The binary form in which a model reaches the command; format/arrays describes it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InvalidInputError

_TERM = np.dtype([("row", "<i4"), ("variable", "<i4"), ("coefficient", "<f8")])


@dataclass(kw_only=True)
class Arrays:
    """Variables with bounds, and rows with limits on a sparse matrix of terms."""

    name: str = ""
    names: Sequence[str]
    lower: ArrayLike
    upper: ArrayLike
    integer: ArrayLike = False
    gene_rules: Sequence[str] = ()
    network: Mapping[str, Any] | None = None
    row_names: Sequence[str]
    row_lower: ArrayLike
    row_upper: ArrayLike
    term_rows: ArrayLike
    term_variables: ArrayLike
    coefficients: ArrayLike
    costs: ArrayLike = 0.0
    constant: float = 0.0
    maximize: bool = False

    def write(self, path: Path) -> None:
        n, m = len(self.names), len(self.row_names)
        terms = np.empty(np.size(self.coefficients), _TERM)
        terms["row"], terms["variable"] = self.term_rows, self.term_variables
        terms["coefficient"] = self.coefficients
        texts = [self.name, *self.names, *(self.gene_rules or [""] * n), *self.row_names]
        if any("\0" in text for text in texts):
            raise InvalidInputError("a name cannot hold the character NUL")
        with path.open("wb") as file:
            file.write(b"carom arrays 1\r\n")
            for values, size, dtype in [
                ([n, m, len(terms), self.maximize], 4, "<i8"),
                (self.lower, n, "<f8"),
                (self.upper, n, "<f8"),
                (self.costs, n, "<f8"),
                (self.constant, 1, "<f8"),
                (self.row_lower, m, "<f8"),
                (self.row_upper, m, "<f8"),
                (self.integer, n, "u1"),
            ]:
                file.write(np.broadcast_to(np.asarray(values, dtype), size).tobytes())
            file.write("\0".join([*texts, ""]).encode())
            file.write(terms.tobytes())
            if self.network is not None:
                file.write(json.dumps(self.network).encode())
