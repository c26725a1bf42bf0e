import math
import re
import runpy
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import carom

HALF = (np.eye(3) + 1) / 2


@pytest.mark.parametrize(
    "law",
    [
        {"covariance": HALF},
        {"covariance": np.asfortranarray(HALF, dtype=np.float32), "mean": [0, 0, 0]},
        {"covariance": pd.DataFrame(HALF), "mean": 0},
        {"covariance": sparse.csr_array(HALF)},
        {"precision": sparse.csc_matrix(np.linalg.inv(HALF))},
    ],
)
def test_an_orthant_from_any_array(law: dict[str, Any]) -> None:
    found = carom.probability(upper=0, seed=1, **law)
    assert found.probability == pytest.approx(0.25, abs=1e-5)


def test_the_manuals_code_runs(
    examples: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    page = (examples.parent / "docs/normal.md").read_text("utf-8")
    script = tmp_path / "manual.py"
    script.write_text("".join(re.findall(r"(?ms)^```python\n(.*?)^```$", page)), "utf-8")
    runpy.run_path(str(script))
    ordered = float(capsys.readouterr().out.split()[-1])
    assert ordered == pytest.approx(-math.lgamma(21), abs=0.01)


def test_labels_go_by_name() -> None:
    covariance = pd.DataFrame(np.diag([1.0, 4, 9]), index=list("abc"), columns=list("abc"))
    mean = pd.Series({"c": 30, "a": 10, "b": 20})
    found = carom.probability(mean=mean, covariance=covariance.iloc[::-1], upper={"b": 22})
    assert found.probability == pytest.approx((1 + math.erf(0.5**0.5)) / 2)

    body = carom.Polytope(lower=[20, -np.inf, -np.inf], names=["b", "a", "c"])
    draws = carom.sample(body, 4000, mean=mean, covariance=covariance, seed=1)
    want = {"a": 10, "b": 20 + 2 * (2 / math.pi) ** 0.5, "c": 30}
    assert dict(draws.mean()) == pytest.approx(want, abs=0.2)
    found = carom.integrate(body, "a", mean=mean, covariance=covariance, seed=1)
    assert found.integral == pytest.approx(5, abs=4 * found.integral_error)


def test_the_law_says_how_many_variables_there_are() -> None:
    draws = carom.sample(carom.Polytope(lower=0), 100, mean=1, covariance=HALF, seed=1)
    assert draws.shape == (100, 3)


def test_a_polytope_and_a_hull() -> None:
    wedge = carom.probability(([[1, -1], [-1, 0]], [0, 0]), covariance=np.eye(2), seed=1)
    assert wedge.probability == pytest.approx(1 / 8, abs=1e-5)
    square = carom.Hull([[0, 0], [1, 0], [0, 1], [1, 1], [0.5, 1e-5]])
    found = carom.probability(square, covariance=np.eye(2), error=0.03, seed=1)
    want = 2 * math.log(math.erf(0.5**0.5) / 2)
    assert found.log_probability == pytest.approx(want, abs=4 * found.standard_error)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"covariance": [[1, 2], [2, 1]]}, "not positive semidefinite"),
        ({"covariance": [[1, np.nan], [0, 1]]}, "covariance holds NaN"),
        ({"covariance": HALF, "mean": [0, 0]}, "2 numbers, but the model has 3"),
        (
            {"covariance": HALF, "mean": dict.fromkeys("abc", 0), "lower": {"d": 0}},
            "no variable 'd'",
        ),
        ({"covariance": HALF, "model": (HALF, 0)}, "not both"),
    ],
)
def test_mistakes_are_named(arguments: dict[str, Any], message: str) -> None:
    with pytest.raises(carom.InvalidInputError, match=message):
        carom.probability(upper=0, **arguments)
