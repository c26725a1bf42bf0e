"""Flags, errors, progress and interruption."""

import importlib.metadata
import os
import signal
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

import pytest

import carom

COMMAND = Path(sysconfig.get_path("scripts"), "carom")
SQUARE = carom.Polytope(lower=0, upper=1, names=["x", "y"])
CUBE = carom.Polytope(lower=[0] * 200, upper=1)


def test_the_wheel_installs_the_command_of_its_own_version() -> None:
    printed = subprocess.check_output([COMMAND, "--version"], text=True)
    assert printed.split()[-1] == importlib.metadata.version("carom")


def test_every_command_has_a_function() -> None:
    printed = subprocess.check_output([COMMAND, "__complete", ""], text=True)
    commands = {line.split()[0] for line in printed.splitlines() if "\t" in line}
    assert commands - set(carom.__all__) == {"completion", "help"}


def test_flags() -> None:
    draws = carom.sample(
        SQUARE,
        seed=0,
        ess=2e3,
        bound={"x": (None, 0.5)},
        where=["y >= x", "-y >= -0.8"],
        time_limit=600,
    )
    assert carom.diagnostics(draws).seed == 0
    assert carom.diagnostics(draws).min_ess >= 2000
    assert draws.eval("x <= 0.5 and x <= y <= 0.8").all()


def test_errors_carry_the_commands_message() -> None:
    with pytest.raises(carom.InvalidInputError, match=r"^-missing\.xml: no such file"):
        carom.sample("-missing.xml")
    with pytest.raises(ValueError, match="unknown flag: --burn-in"):
        carom.sample(SQUARE, burn_in=100)
    with pytest.raises(ValueError, match="no processes=: it uses every core"):
        carom.sample(SQUARE, processes=4)
    with pytest.raises(carom.NoAnswerError, match="x >= 2"):
        carom.sample(SQUARE, where="x >= 2")
    assert carom.inspect(SQUARE, where="x >= 2").status == "empty"


def test_a_run_cut_short_keeps_its_draws(tmp_path: Path) -> None:
    reports: list[carom.Progress] = []
    flags = {"seed": 1, "progress": reports.append, "output": tmp_path / "a.npz"}
    for seconds in (0.25, 1, 4, 16):  # until there was time for a draw, however slow the machine
        with pytest.raises(carom.NotConvergedError, match="time limit") as caught:
            carom.sample(SQUARE, 10**9, walk="ball", time_limit=seconds, **flags)
        if "no result" not in str(caught.value):
            break
    assert reports
    assert len(caught.value.result) > 0
    assert not carom.diagnostics(caught.value.result).converged
    with pytest.warns(UserWarning, match="not converged"):
        assert carom.load(tmp_path / "a.npz").equals(caught.value.result)


def test_a_large_run_is_an_ordinary_table(tmp_path: Path) -> None:
    wide = carom.Polytope(lower=0, upper=[1, 1] + [0] * 8998)
    draws = carom.sample(wide, seed=1)
    assert draws.equals(carom.sample(wide, seed=1, output=tmp_path / "a.npz"))
    assert draws.to_numpy().flags.aligned
    draws.iloc[0, 0] = 5
    assert draws["x1"].max() == 5


def test_a_checkpoint_continues_a_model_given_as_arrays(tmp_path: Path) -> None:
    first = carom.sample(SQUARE, checkpoint=tmp_path / "run")
    assert carom.sample(SQUARE, checkpoint=tmp_path / "run").equals(first)
    assert len({carom.diagnostics(carom.sample(SQUARE)).seed for _ in range(3)}) > 1
    with pytest.raises(carom.InvalidInputError, match="has changed"):
        carom.sample(SQUARE, checkpoint=tmp_path / "run", bound={"x": (0, 2)})


def test_the_bar_is_drawn_only_when_wanted(capsys: pytest.CaptureFixture[str]) -> None:
    carom.sample(SQUARE)
    assert capsys.readouterr().err == ""
    carom.sample(SQUARE, progress=True)
    drawn = capsys.readouterr().err
    assert "%" in drawn
    assert drawn.endswith(" \r")


def test_ctrl_c_stops_the_work(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    # A job in the background starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        carom.sample(CUBE, ess=10**6, progress=lambda _: signal.raise_signal(signal.SIGINT))
    assert time.monotonic() - began < 20
    assert not list(tmp_path.iterdir())
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
