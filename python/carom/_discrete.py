"""Writing graphs, Ising and QUBO problems, and sequences of states as the command's files."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import numpy.typing as npt
import pandas as pd

from ._errors import InvalidInputError
from ._process import FilePath


@dataclass
class Terms:
    """Weighted pairs of variables, which are numbered from 0."""

    size: int
    rows: npt.NDArray[np.intp]
    columns: npt.NDArray[np.intp]
    weights: npt.NDArray[np.float64]
    labels: list[Any] | None = None

    def write(self, path: Path, head: str) -> Path:
        if self.size == 0 or not np.isfinite(self.weights).all():
            raise InvalidInputError("there must be a variable, and every weight must be finite")
        triples = zip(self.rows.tolist(), self.columns.tolist(), self.weights.tolist(), strict=True)
        with path.open("w", encoding="utf-8") as file:
            file.write(head)
            file.writelines(f"{i} {j} {weight!r}\n" for i, j, weight in triples)
        return path


def write_graph(graph: Any, folder: Path) -> tuple[FilePath, list[Any] | None]:
    """Return the file of a graph, and the labels of its vertices if it has any."""
    if isinstance(graph, str | os.PathLike):
        return graph, None
    if hasattr(graph, "nodes"):
        terms = _of_pairs(graph.edges(data="weight", default=1), graph.nodes)
    elif isinstance(graph, Mapping):
        terms = _of_mapping(graph)
    elif _is_edge_list(graph):
        terms = _of_pairs(graph.tolist() if isinstance(graph, np.ndarray) else graph)
    else:
        terms = _undirected(_of_matrix(graph))
    vertices = "".join(f"{vertex}\n" for vertex in range(terms.size))
    return _summed(terms).write(folder / "graph.edges", vertices), terms.labels


def write_problem(problem: Any, folder: Path) -> tuple[FilePath, list[Any] | None]:
    """Return the file of an Ising or QUBO problem, and the labels of its variables."""
    if isinstance(problem, str | os.PathLike):
        return problem, None
    fields = None
    if isinstance(problem, tuple) and len(problem) == 2 and not _is_vector(problem[1]):
        fields, problem = problem
    if isinstance(problem, Mapping):
        terms = _of_mapping(problem, {} if fields is None else fields)
    else:
        terms = _of_matrix(problem)
        if fields is not None:
            terms = _with_fields(terms, fields)
    # Terms of no weight make sure that the first and last variables are counted.
    ends = f"0 0 0\n{terms.size - 1} {terms.size - 1} 0\n"
    return terms.write(folder / "problem.coo", ends), terms.labels


def write_sequences(sequences: Any, folder: Path) -> FilePath:
    """Return the file of one sequence of states, of several, or of a table of them."""
    if isinstance(sequences, str | os.PathLike):
        return sequences
    path = folder / "sequences.csv"
    if isinstance(sequences, pd.DataFrame):
        sequences.to_csv(path, index=False)
        return path
    sequences = list(sequences)
    if not (sequences and _is_vector(sequences[0])):
        sequences = [sequences]
    with path.open("w", encoding="utf-8") as file:
        file.write("state\n")
        for sequence in sequences:
            codes, states = pd.factorize(pd.Series(list(sequence)))
            cells = np.array([*map(_cell, states), "NA"], dtype=object)  # a missing value is -1
            file.write("\n".join(cells[codes]) + "\n\n")
    return path


def _cell(state: object) -> str:
    text = str(state)
    return text if text.replace(".", "").isalnum() else '"' + text.replace('"', '""') + '"'


def _is_vector(value: object) -> bool:
    if isinstance(value, str | Mapping | pd.DataFrame) or not isinstance(value, Iterable):
        return False
    return not hasattr(value, "tocoo") and np.ndim(np.array(value, dtype=object)) == 1


def _is_edge_list(graph: Any) -> bool:
    """A list of tuples is one, and so is an array of two or three columns that is not square."""
    if isinstance(graph, np.ndarray):
        return graph.ndim == 2 and graph.shape[1] in {2, 3} and len(graph) != graph.shape[1]
    if not isinstance(graph, list | set | tuple):
        return False
    return all(isinstance(edge, tuple) or len(edge) != len(graph) for edge in graph)


def _of_matrix(matrix: Any) -> Terms:
    labels = None
    if isinstance(matrix, pd.DataFrame):
        if set(matrix.index) != set(matrix.columns):
            raise InvalidInputError("a labelled matrix needs the same labels on rows and columns")
        labels, matrix = list(matrix.index), matrix[matrix.index]
    if not hasattr(matrix, "tocoo"):
        matrix = np.asarray(matrix, dtype=float)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InvalidInputError(f"the matrix must be square, not of shape {matrix.shape}")
    if hasattr(matrix, "tocoo"):
        matrix = matrix.tocsr().astype(float)
    rows, columns = matrix.nonzero()
    weights = np.asarray(matrix[rows, columns]).ravel() if len(rows) else np.zeros(0)
    return Terms(matrix.shape[0], rows.astype(np.intp), columns.astype(np.intp), weights, labels)


def _of_mapping(pairs: Mapping[Any, float], fields: Any = ()) -> Terms:
    linear = fields.items() if hasattr(fields, "items") else enumerate(fields)
    loops = [(variable, variable, weight) for variable, weight in linear]
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise InvalidInputError("a dictionary of terms needs pairs of variables as its keys")
    return _of_pairs([*loops, *((*pair, weight) for pair, weight in pairs.items())])


def _of_pairs(pairs: Iterable[Any], labels: Iterable[Hashable] = ()) -> Terms:
    """Variables keep the order of labels, or else go by number, or else as they appear."""
    triples = [(*pair, 1)[:3] for pair in pairs]
    if any(len(triple) < 3 for triple in triples):
        raise InvalidInputError("an edge is two vertices, and perhaps a weight")
    order = list(labels)
    if not order:
        order = list(dict.fromkeys(end for triple in triples for end in triple[:2]))
        if all(isinstance(label, int | float | np.number) for label in order):
            order.sort(key=lambda label: cast(float, label))
    place = {label: k for k, label in enumerate(order)}
    rows, columns = (np.array([place[t[end]] for t in triples], dtype=np.intp) for end in (0, 1))
    return Terms(len(order), rows, columns, np.array([t[2] for t in triples], dtype=float), order)


def _with_fields(terms: Terms, fields: Any) -> Terms:
    if isinstance(fields, pd.Series) and terms.labels is not None:
        fields = fields.reindex(terms.labels)
    if np.shape(fields) != (terms.size,):
        raise InvalidInputError(f"{terms.size} variables need as many fields")
    loops = np.arange(terms.size)
    rows, columns = np.append(terms.rows, loops), np.append(terms.columns, loops)
    return Terms(terms.size, rows, columns, np.append(terms.weights, fields), terms.labels)


def _undirected(terms: Terms) -> Terms:
    """Keep one triangle of an adjacency matrix, which is symmetric or has just one."""
    above, below = terms.rows < terms.columns, terms.rows > terms.columns
    if not (above.any() and below.any()):
        return terms
    upper, lower = (_summed(_some(terms, side)) for side in (above, below))
    same = np.array_equal([upper.rows, upper.columns], [lower.rows, lower.columns])
    if not (same and np.allclose(upper.weights, lower.weights, rtol=1e-12, atol=0)):
        raise InvalidInputError(
            "a graph's matrix must be symmetric or triangular; for terms, add qubo=True or ising=True"
        )
    return _some(terms, ~below)


def _some(terms: Terms, kept: npt.NDArray[np.bool_]) -> Terms:
    rows, columns, weights = terms.rows[kept], terms.columns[kept], terms.weights[kept]
    return Terms(terms.size, rows, columns, weights, terms.labels)


def _summed(terms: Terms) -> Terms:
    """List each pair once, in order, with the lesser variable first."""
    low, high = np.minimum(terms.rows, terms.columns), np.maximum(terms.rows, terms.columns)
    keys, places = np.unique(low * terms.size + high, return_inverse=True)
    weights = np.bincount(places, terms.weights, len(keys)).astype(float)
    return Terms(terms.size, keys // terms.size, keys % terms.size, weights, terms.labels)
