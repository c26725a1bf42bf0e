"""Each kind of model gives the law that it should."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import carom


def assert_means(draws: pd.DataFrame, **exact: float) -> None:
    found = carom.statistics(draws)
    for name, mean in exact.items():
        assert abs(found["mean"][name] - mean) < 4 * found["mcse"][name], name


def test_a_live_model_is_its_file(cell: Any, examples: Path) -> None:
    flags: dict[str, Any] = {"seed": 1, "fraction": 0.5, "knockout": cell.genes.ferA}
    live = carom.sample(cell, 200, **flags)
    assert list(live.columns) == [reaction.id for reaction in cell.reactions]
    assert live.shape == (200, 22)
    assert (live["LDH"] == 0).all()
    np.testing.assert_array_equal(live, carom.sample(examples / "toy_cell.xml", 200, **flags))


def test_knockouts_agree_with_cobrapy(cell: Any) -> None:
    for genes in [["uptA"], ["pyrA", "pyrC"], ["glyB"], ["expA"]]:
        draws = carom.sample(cell, 10, seed=1, knockout=genes, fraction=1)
        with cell:
            for gene in genes:
                cell.genes.get_by_id(gene).knock_out()
            np.testing.assert_allclose(draws["BIOMASS"], cell.slim_optimize(), atol=1e-9)


def test_media_and_objectives_agree_with_cobrapy(cell: Any) -> None:
    medium = {"EX_glc_e": 3.0, "EX_nh4_e": 1.5}
    weights = {cell.reactions.LDH: -1.0, cell.reactions.BIOMASS: 2.5}
    draws = carom.sample(cell, 10, seed=1, medium=medium, objective=weights, fraction=1)
    cell.objective = weights
    rich = cell.slim_optimize()
    cell.medium = medium
    assert cell.slim_optimize() < rich
    np.testing.assert_allclose(2.5 * draws["BIOMASS"] - draws["LDH"], cell.slim_optimize())


def test_a_live_model_knows_common_names(cell: Any) -> None:
    cell.genes.ferA.name = "ldh"
    assert (carom.sample(cell, 10, seed=1, knockout="ldh")["LDH"] == 0).all()


def test_constraints_in_the_solver_count(branch: Any) -> None:
    gap = branch.reactions.o1.flux_expression - branch.reactions.o2.flux_expression
    branch.add_cons_vars(branch.problem.Constraint(gap, lb=2))
    assert_means(carom.sample(branch, seed=1), o1=6, o2=4 / 3)


def test_bounds_as_a_table_or_by_reaction(branch: Any) -> None:
    limits = pd.DataFrame({"minimum": [10, None], "maximum": [None, 4]}, index=["in", "o2"])
    for bounds in limits, limits.rename_axis("reaction").reset_index():
        assert_means(carom.sample(branch, seed=1, bounds=bounds), o1=8)
    assert carom.inspect(branch, bound={branch.reactions.o1: 1}).dimension == 1


def test_extra_variables_count(branch: Any) -> None:
    spill = branch.problem.Variable("spill", lb=0)
    branch.add_cons_vars(spill)
    branch.solver.update()
    branch.constraints["a"].set_linear_coefficients({spill: -1})
    assert list(carom.sample(branch, seed=1).columns) == ["in", "o1", "o2"]
    assert_means(carom.sample(branch, seed=1, extra_variables=True), o1=2.5, spill=2.5)


def test_what_is_not_linear_in_the_fluxes_is_refused(branch: Any) -> None:
    o1 = branch.reactions.o1
    size = o1.forward_variable + o1.reverse_variable
    branch.add_cons_vars(branch.problem.Constraint(size, ub=1, name="size"))
    assert carom.sample(branch, seed=1)["o1"].max() <= 1
    o1.lower_bound = -5
    with pytest.raises(carom.InvalidInputError, match="size treats the forward and reverse"):
        carom.sample(branch)


def test_integer_variables_need_relax(cell: Any) -> None:
    cell.add_cons_vars(cell.problem.Variable("on", type="binary"))
    with pytest.raises(carom.InvalidInputError, match=r"^the model has integer variables \(on\)"):
        carom.sample(cell)
    assert (
        carom.inspect(cell, relax=True).dimension
        == carom.inspect(cell, relax=True, bound={"on": 1}).dimension + 1
    )


def test_round_off_is_dropped_unless_kept() -> None:
    rows = [[-1.0, 0], [0, -1], [1, 1], [1, 1e-17]]
    found = carom.inspect((rows, [0, 0, 1, 0]))
    assert (found.dimension, len(found.dropped)) == (1, 1)
    assert carom.inspect((rows, [0, 0, 1, 0]), keep_round_off=True).dimension == 0


@pytest.mark.parametrize("kind", [np.array, list, scipy.sparse.csr_array, scipy.sparse.coo_matrix])
def test_arrays(kind: Any) -> None:
    triangle = kind([[-1.0, 0], [0, -1], [1, 2]]), [0, 0, 1]
    assert_means(carom.sample(triangle, seed=1), x1=1 / 3, x2=1 / 6)


def test_labelled_arrays_keep_every_digit() -> None:
    total = pd.DataFrame({"a, é": [1], "=b": [1], "c": [0]})
    third = [0, 0, 1 / 3]
    draws = carom.sample(
        carom.Polytope(A_eq=total, b_eq=1, lower=third, upper=[1, 1, 1 / 3]), seed=1
    )
    assert list(draws.columns) == ["a, é", "=b", "c"]
    assert (draws["c"] == 1 / 3).all()
    np.testing.assert_allclose(draws["a, é"] + draws["=b"], 1)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (carom.Polytope([[1, 1]]), "given together"),
        (carom.Polytope([[1, 1]], [1, 2]), "b has 2 entries where 1"),
        (carom.Polytope([[1, 1]], 1, A_eq=[[1]], b_eq=1), "A_eq has shape"),
        (carom.Polytope([[1, np.nan]], 1), "NaN"),
        (carom.Polytope(lower=[0, np.nan]), "NaN or None"),
        (carom.Polytope(lower=0, upper=1), "how many variables"),
        (
            carom.Polytope(lower=pd.Series({"a": 0, "b": 1}), upper=pd.Series({"b": 2, "a": 1})),
            "other orders",
        ),
    ],
)
def test_bad_arrays(body: carom.Polytope, words: str) -> None:
    with pytest.raises(carom.InvalidInputError, match=words):
        carom.sample(body)


def test_measurements_and_parsimony(cell: Any) -> None:
    measured = {cell.reactions.LDH: (3, 0.2), "ACK": (1, 0.1)}
    draws = carom.sample(cell, seed=1, measured=measured, parsimony=1.2)
    assert draws["LDH"].mean() == pytest.approx(3, abs=0.05)
    total = carom.diagnostics(draws)["total_flux"]
    assert draws.abs().sum(axis=1).mean() == pytest.approx(1.2 * total["least"], rel=0.01)
    table = pd.DataFrame({"value": [3, 1], "sd": [0.2, 0.1]}, index=["LDH", "ACK"])
    np.testing.assert_array_equal(draws, carom.sample(cell, seed=1, measured=table, parsimony=1.2))
