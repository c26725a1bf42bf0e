"""Times SciPy's differential evolution on one problem, and prints JSON.

The peer gets its fastest form: whole populations at a time, and a stop as soon as
it reaches the known optimum, which Carom is not told. It stops on no plateau.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import NonlinearConstraint, differential_evolution

FUNCTIONS = {"sin": np.sin, "cos": np.cos, "exp": np.exp, "pi": np.pi}


def compile_function(text: str, n: int) -> Callable[..., Any]:
    """Turns one of the benchmark's own expressions into a function of x1 to xn."""
    names = ", ".join(f"x{i + 1}" for i in range(n))
    function: Callable[..., Any] = eval(
        f"lambda {names}: {text.replace('^', '**')}", dict(FUNCTIONS)
    )
    return function


def run(problem: dict[str, Any], seed: int) -> dict[str, float]:
    n, least = len(problem["Lower"]), problem["Least"]
    objective = compile_function(problem["Objective"], n)
    excesses = compile_function(f"[{', '.join(problem['Constraints'] or [])}]", n)
    within = NonlinearConstraint(lambda x: np.array(excesses(*x)), -np.inf, 0)

    def reached(intermediate_result: Any) -> bool:
        return bool(intermediate_result.fun - least <= 1e-4 * max(abs(least), 1))

    start = time.process_time()
    result = differential_evolution(
        lambda x: objective(*x),
        list(zip(problem["Lower"], problem["Upper"], strict=True)),
        constraints=within if problem["Constraints"] else (),
        vectorized=True,
        updating="deferred",
        polish=False,
        tol=1e-8,
        atol=0 if problem["Constraints"] else -np.inf,
        callback=reached,
        rng=seed,
    )
    return {
        "Value": min(float(result.fun), sys.float_info.max),
        "Seconds": time.process_time() - start,
    }


print(json.dumps([run(json.loads(sys.argv[1]), seed) for seed in range(int(sys.argv[2]))]))
