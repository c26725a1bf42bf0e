"""Each function reaches its command, and hands over what it was given."""

import random
import runpy
import shlex
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import carom

SIMPLEX = carom.Polytope([[1, 1, 1]], 1, lower=0, names=["x", "y", "z"])


def test_arviz_sees_the_chains() -> None:
    import arviz

    draws = carom.sample(SIMPLEX, ess=1000, seed=1)
    data = carom.to_arviz(draws)
    assert data.posterior.sizes["chain"] == carom.diagnostics(draws).chains
    assert float(arviz.ess(data)["y"]) == pytest.approx(
        carom.statistics(draws)["ess_bulk"]["y"], rel=1e-3
    )
    assert carom.to_arviz(draws.sort_values("x")).posterior.sizes["chain"] == 1


def test_compare_and_report(cell: Any, tmp_path: Path) -> None:
    wild = carom.sample(cell, seed=1)
    mutant = carom.sample(cell, seed=2, knockout="resA")
    found = carom.compare(
        wild, mutant[["RESP", "LDH"]], names=("wild", "resA"), page=tmp_path / "changes.html"
    )
    assert set(found.changes.index) == {"RESP", "LDH"}
    assert found.changes["shift"]["LDH"] == pytest.approx(mutant["LDH"].mean() - wild["LDH"].mean())
    assert found.changes["long_name"]["LDH"] == cell.reactions.LDH.name
    assert sorted(found.groups["members"].explode()) == ["LDH", "RESP"]
    assert set(found.subsystems.index) == {"Fermentation", "Respiration"}
    assert "changes=<DataFrame of 2 rows>" in repr(found)
    assert "&lt;h1&gt;wild → resA&lt;" in str(found._repr_html_())
    carom.report(wild, tmp_path / "page.html", model=cell)
    assert "BIOMASS" in (tmp_path / "page.html").read_text("utf-8")


def test_volume_and_its_page(tmp_path: Path) -> None:
    found = carom.volume(SIMPLEX, where="x >= y", seed=1)
    assert abs(found.log_volume + np.log(12)) <= 4 * found.standard_error + 1e-9
    assert found._repr_html_() is None
    assert carom.report(found, tmp_path / "volume.html").verdict.startswith("The volume is 0.0")


def test_integrate() -> None:
    found = carom.integrate(SIMPLEX, "x*y", seed=1)
    assert abs(found.mean - 1 / 20) <= 4 * found.standard_error + 1e-9
    assert found.integral == pytest.approx(1 / 120, rel=0.2)


def test_ranges() -> None:
    body = carom.Polytope([[1, 2, 0]], [4], lower=0, names=["a", "b", "c"])
    assert carom.ranges(body).ranges == {"a": [0, 4], "b": [0, 2], "c": [0, None]}
    assert carom.ranges(body, ["b"], bound={"a": (3, None)}).ranges == {"b": [0, 0.5]}


def test_reduce(tmp_path: Path) -> None:
    body = carom.Polytope([[1, 1], [2, 1], [1, -1]], [1, 5, 0.5], lower=0)
    assert carom.reduce(body, output=tmp_path / "small.lp").redundant == ["A[1]"]
    assert carom.reduce(tmp_path / "small.lp").redundant == []


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame, scipy.sparse.csr_array])
def test_mixing(kind: Any) -> None:
    found = carom.mixing(kind([[0.7, 0.3], [0.1, 0.9]]))
    assert found.stationary == pytest.approx([0.25, 0.75])
    assert found.spectral_gap == pytest.approx(0.4)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("kind", [np.float64, np.float32, np.int64, np.uint8])
def test_mixing_takes_an_array_however_it_is_stored(order: Any, kind: Any, tmp_path: Path) -> None:
    percentages = np.array([[70, 30], [10, 90]], kind, order=order)
    assert carom.mixing(percentages).stationary == pytest.approx([0.25, 0.75])
    np.save(path := tmp_path / "chain.npy", percentages.astype(float))
    assert carom.mixing(path).stationary == pytest.approx([0.25, 0.75])
    np.save(path, np.ones((2, 3), order=order))
    with pytest.raises(carom.InvalidInputError, match="2 rows and 3 columns"):
        carom.mixing(path)


def test_mixing_takes_a_starting_law_whole() -> None:
    chain = pd.DataFrame([[0.7, 0.3], [0.1, 0.9]], index=["a", "b"], columns=["a", "b"])
    assert carom.mixing(chain, start={"a": 0.25, "b": 0.75}, epsilon=0.01).t_mix == 0
    assert carom.mixing(chain, start="b", epsilon=0.01).t_mix == 7


@pytest.mark.parametrize("labels", [["a", "b", "c"], [10, 30, 20]])
def test_select(labels: list[Any]) -> None:
    outputs = np.random.default_rng(1).normal([0, 0, 5], size=(300, 3))
    assert str(carom.select(pd.DataFrame(outputs, columns=labels), delta=1).best) == str(labels[2])


def test_a_function_selects_as_a_command_does(examples: Path) -> None:
    weekly_cost = runpy.run_path(str(examples / "stockroom.py"))["weekly_cost"]

    def simulate(policy: str, seed: int) -> float:
        return float(weekly_cost(*map(int, policy.split("to")), random.Random(seed)))

    flags: dict[str, Any] = {"delta": 2, "minimize": True, "seed": 1}
    policies = ["10to30", "20to50", "5to70"]
    ours = carom.select(simulate=simulate, systems=policies, **flags)
    command = shlex.join([sys.executable, str(examples / "stockroom.py")])
    assert ours.standings == carom.select(command=command, systems=policies, **flags).standings
    assert ours.best == "10to30"


def test_a_function_that_fails_loses_nothing(tmp_path: Path) -> None:
    seeds: list[int] = []

    def simulate(system: tuple[int, str], seed: int) -> float:
        seeds.append(seed)
        return np.nan if len(seeds) == 15 else random.Random(seed).gauss(system[0], 1)

    sheet = tmp_path / "made.csv"
    flags: dict[str, Any] = {"simulate": simulate, "systems": [(0, "a"), (2, "b")], "delta": 1}
    with pytest.raises(carom.InvalidInputError, match="gave nan"):
        carom.select(output=sheet, seed=1, **flags)
    assert carom.select(sheet, **flags).best == (2, "b")
    assert len(set(seeds)) == len(seeds) - 1


def test_infer(examples: Path, tmp_path: Path) -> None:
    before = carom.infer(examples / "lawn.bif").marginals
    found = carom.infer(examples / "lawn.bif", {"lawn": "dry"}, output=tmp_path / "a.npz", seed=1)
    assert found.marginals["lawn"][0] == 1
    assert found.log_z == pytest.approx(np.log(before["lawn"][0]))
    assert (carom.load(tmp_path / "a.npz")["lawn"] == 0).all()


def test_count_and_anneal(examples: Path) -> None:
    petersen = examples / "petersen.col"
    sets = carom.count(petersen, independent_sets=True, seed=1)
    assert abs(sets.log_count - np.log(76)) <= 4 * sets.standard_error + 1e-9
    assert carom.anneal(petersen, seed=1).cut == 12


def test_minimize() -> None:
    found = carom.minimize(SIMPLEX, "(x - 1)^2 + (y - 1)^2", seed=1)
    assert found.value == pytest.approx(0.5, abs=1e-4)
    assert found.point["x"] == pytest.approx(0.5, abs=1e-2)


def test_expressions_of_any_length() -> None:
    long = " + ".join(["(x - 1)^2/20000 + (y - 1)^2/20000"] * 20_000)
    where = [f"x <= {0.25 + k}" for k in range(10_000)] + ["y\n - x >= 0"]
    assert carom.minimize(SIMPLEX, long, where=where).value == pytest.approx(0.625)


def test_batch(cell: Any, examples: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(examples)
    table = pd.DataFrame.from_dict(
        {
            "lean": {"medium": "medium.csv"},
            "double": {"knockout": [cell.genes.ferA, "ACK"]},
            "airless": {"medium": {"EX_glc_e": 8, "EX_nh4_e": 5}},
            "dead": {"bound": "BIOMASS=999:"},
        },
        orient="index",
    )
    with pytest.warns(UserWarning, match="no answer"):
        found = carom.batch(cell, tmp_path, table=table, draws=100, seed=1)
    conditions = pd.DataFrame(found.conditions).set_index("name")
    assert list(conditions["status"]) == ["converged"] * 3 + ["no answer"]
    assert (carom.load(tmp_path / conditions["output"]["airless"])["EX_o2_e"] == 0).all()
    double = carom.load(tmp_path / conditions["output"]["double"])
    assert double.shape == (100, 22)
    assert (double[["LDH", "ACK"]] == 0).all(axis=None)
    assert carom.load(tmp_path / conditions["output"]["lean"])["EX_o2_e"].min() >= -4


def test_batch_of_named_models_and_merge(cell: Any, tmp_path: Path) -> None:
    found = carom.batch({"a": SIMPLEX, "b": cell}, tmp_path, shards=2, seed=1)
    assert [condition["name"] for condition in found.conditions] == ["a", "b"]
    assert carom.merge(tmp_path).conditions == found.conditions


def test_a_screen_agrees_with_cobrapy(cell: Any, tmp_path: Path) -> None:
    from cobra.flux_analysis import single_gene_deletion

    found = carom.batch(cell, tmp_path / "screen", each_gene=True, seed=1)
    optima = {c["gene"]: c["optimum"] or 0 for c in found.conditions[1:]}
    deletions = single_gene_deletion(cell, processes=1).fillna(0)
    wanted = {gene: row.growth for row in deletions.itertuples() for gene in row.ids}
    assert optima == pytest.approx(wanted, abs=1e-7)
    assert "lethal" in str(found._repr_html_())
