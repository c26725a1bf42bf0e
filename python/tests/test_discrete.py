import itertools
import math
from typing import Any

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import carom

PATH = np.array([[0, 2, 0, 0], [2, 0, 3, 0], [0, 3, 0, 0], [0, 0, 0, 0]])


class Network:
    """What Carom uses of a NetworkX graph."""

    nodes = ("w", "x", "y", "z")

    def edges(self, data: str, default: float) -> list[tuple[str, str, float]]:
        return [("w", "x", 2), ("y", "x", 3)]


@pytest.mark.parametrize(
    "graph",
    [
        PATH,
        PATH.tolist(),
        np.triu(PATH),
        scipy.sparse.csr_array(PATH),
        scipy.sparse.coo_matrix(PATH),
        pd.DataFrame(PATH, index=list("wxyz"), columns=list("wxyz"))[list("zyxw")],
        Network(),
    ],
)
def test_graphs_in_memory(graph: Any) -> None:
    assert carom.count(graph, independent_sets=True).log_count == pytest.approx(math.log(10))
    found = carom.anneal(graph)
    assert found.cut == 5
    assert found.assignment[0] == found.assignment[2] != found.assignment[1]


def test_lists_of_edges() -> None:
    triangle = carom.anneal([("b", "a"), ("a", "c", 5), ("c", "b")])
    assert (triangle.cut, triangle.names) == (6, ["b", "a", "c"])
    assert carom.anneal(np.array([[0, 1], [1, 2], [2, 3], [3, 0]])).cut == 4
    with pytest.raises(carom.InvalidInputError, match="symmetric"):
        carom.anneal(np.array([[0, 1], [2, 0]]))


def test_ising_and_qubo_matrices() -> None:
    rng = np.random.default_rng(1)
    q, h = rng.normal(size=(6, 6)), rng.normal(size=6)
    q[-1] = q[:, -1] = 0
    bits = np.array(list(itertools.product([0, 1], repeat=6)))
    found = carom.anneal(q, qubo=True)
    assert found.energy == pytest.approx(min(x @ q @ x for x in bits))
    assert found.assignment @ q @ found.assignment == pytest.approx(found.energy)

    j = np.triu(q, 1)
    least = min(s @ j @ s + h @ s for s in 2 * bits - 1)
    pairs = {(f"s{a}", f"s{b}"): j[a, b] for a, b in zip(*j.nonzero(), strict=True)}
    for problem in (h, j), j + np.diag(h), ({f"s{k}": h[k] for k in range(6)}, pairs):
        assert carom.anneal(problem, ising=True).energy == pytest.approx(least)


@pytest.mark.parametrize(
    ("seen", "names", "moves"),
    [
        (np.array([1, 0, 0, 1, 0]), ["0", "1"], 4),
        (pd.Series([2, 1, None, 1, 2, 2]), ["1", "2"], 3),
        ([["a, b", "c", "a, b"], ("c", "c")], ["a, b", "c"], 3),
        (np.array([[0, 1, 1], [1, 0, 0]]), ["0", "1"], 4),
        (pd.DataFrame({"id": [1, 2, 1, 2], "state": list("abba")}), ["a", "b"], 2),
    ],
)
def test_trajectories(seen: Any, names: list[str], moves: int) -> None:
    found = carom.mixing(seen, trajectory=True)
    assert (found.names, found.observed_moves) == (names, moves)
    assert found.stationary_interval[0][0] < found.stationary[0] < found.stationary_interval[0][1]


def test_select_takes_a_range_and_checks_it() -> None:
    def simulate(system: int, seed: int) -> float:
        return system + seed % 100 / 100

    flags: dict[str, Any] = {"simulate": simulate, "systems": 2, "delta": 1, "seed": 1}
    assert carom.select(range=(1, 3), **flags).guarantee == "proved"
    with pytest.raises(carom.NotConvergedError, match="outside the stated range"):
        carom.select(range=(1, 2), **flags)
