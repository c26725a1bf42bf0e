"""Frames of draws, as users change, store and hand them on."""

from pathlib import Path

import pytest

import carom

SIMPLEX = carom.Polytope([[1, 1, 1]], 1, lower=0, names=["x", "y", "z"])


def test_statistics_describe_the_frame_as_it_is_now() -> None:
    draws = carom.sample(SIMPLEX, seed=1)
    edited = draws.copy()
    edited.loc[0, "x"] = 500
    for frame in [
        draws.query("x > 0.5"),
        draws.div(draws["x"] + 1, axis=0),
        draws[["z", "x"]],
        draws.rename(columns={"x": "y", "y": "x"}),
        draws.assign(total=draws.sum(axis=1)),
        edited,
    ]:
        found = carom.statistics(frame)
        assert list(found.index) == list(frame.columns)
        assert found["mean"].to_numpy() == pytest.approx(frame.mean().to_numpy())
        assert carom.diagnostics(frame).draws == len(frame)
    assert carom.diagnostics(draws.copy()).seed == 1
    assert not carom.diagnostics(draws.sort_values("x")).converged
    for frame in [draws.assign(label="a"), draws.query("x > 2"), draws.where(draws > 0.1)]:
        with pytest.raises(carom.InvalidInputError):
            carom.statistics(frame)


def test_a_stored_run_has_statistics(tmp_path: Path) -> None:
    draws = carom.sample(SIMPLEX, seed=1, output=tmp_path / "run.npz")
    stored = carom.statistics(carom.load(tmp_path / "run.npz"))
    assert stored["mean"].to_numpy() == pytest.approx(draws.mean().to_numpy())
    assert stored["ess_bulk"].min() > 400
    assert carom.diagnose(tmp_path / "run.npz").converged


def test_arviz_gets_every_column() -> None:
    names = ["chain", "draw", "a/b", "a_b", "chain_"]
    draws = carom.sample(carom.Polytope(lower=0, upper=[1, 2, 3, 4, 5], names=names), seed=1)
    posterior = carom.to_arviz(draws).posterior
    for name, key in zip(names, ["chain__", "draw_", "a_b_", "a_b", "chain_"], strict=True):
        assert float(posterior[key].mean()) == pytest.approx(draws[name].mean())
