"""Find ranges with HiGHS: warm-started, skipping bounds already reached; then some from cold.

usage: highs.py MODEL.lp CHECKS. Prints JSON.
"""

import json
import sys
import time

import highspy
import numpy as np


def load(path: str, **options: object) -> highspy.Highs:
    solver = highspy.Highs()
    options |= {"output_flag": False, "threads": 1, "small_matrix_value": 1e-12}
    for name, value in options.items():
        solver.setOptionValue(name, value)
    solver.readModel(path)
    return solver


def extreme(solver: highspy.Highs, column: int, sign: int) -> np.ndarray:
    solver.changeColCost(column, sign)
    solver.run()
    point = np.array(solver.getSolution().col_value)
    solver.changeColCost(column, 0)
    return point


def warm_seconds(path: str) -> float:
    """The primal method suits a change of cost, and is the faster here."""
    solver = load(path, simplex_strategy=4)
    model = solver.getLp()
    limits = np.array([model.col_lower_, model.col_upper_])
    reached = np.zeros(limits.shape, bool)
    start = time.process_time()
    for side, sign in enumerate((1, -1)):
        for column in range(model.num_col_):
            if not reached[side, column]:
                reached |= np.abs(extreme(solver, column, sign) - limits) < 1e-9
    return time.process_time() - start


def cold_ranges(path: str, count: int) -> dict[str, list[float]]:
    solver = load(path, primal_feasibility_tolerance=1e-10, dual_feasibility_tolerance=1e-10)
    names = solver.getLp().col_names_
    ranges: dict[str, list[float]] = {}
    for column in np.random.default_rng(1).permutation(len(names))[:count].tolist():
        for sign in (1, -1):
            solver.clearSolver()
            ranges.setdefault(names[column], []).append(extreme(solver, column, sign)[column])
    return ranges


if __name__ == "__main__":
    cold = cold_ranges(sys.argv[1], int(sys.argv[2]))
    print(json.dumps({"seconds": warm_seconds(sys.argv[1]), "cold": cold}))
