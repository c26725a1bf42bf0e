"""Time COBRApy's loopless_solution on a few draws, and count the draws that have a cycle.

usage: loops.py MODEL BEFORE.npz AFTER.npz. Prints JSON.
"""

import json
import sys
import time

import cobra
import numpy as np
import scipy.sparse
from cobra.flux_analysis import loopless_solution
from scipy.optimize import linprog


def read_model(path: str) -> cobra.Model:
    if path.endswith(".mat"):
        return cobra.io.load_matlab_model(path)
    return cobra.io.read_sbml_model(path)


def read_draws(path: str) -> np.ndarray:
    draws = np.load(path)["draws"]
    return draws.reshape(-1, draws.shape[-1])


def with_cycles(model: cobra.Model, draws: np.ndarray) -> int:
    """Push as much flux as can go round in a draw's own directions, up to 1 in each reaction."""
    internal = np.array([not reaction.boundary for reaction in model.reactions])
    balances = scipy.sparse.csc_array(cobra.util.create_stoichiometric_matrix(model, "lil"))
    zeros, count = np.zeros(balances.shape[0]), 0
    for draw in draws:
        used = np.flatnonzero(internal & (draw != 0))
        along = balances[:, used] * np.sign(draw[used])
        count += linprog(-np.ones(len(used)), A_eq=along, b_eq=zeros, bounds=(0, 1)).fun < -1e-6
    return int(count)


def cobrapy_seconds(model: cobra.Model, draws: np.ndarray) -> float:
    names, times = [reaction.id for reaction in model.reactions], []
    for draw in draws:
        start = time.process_time()
        loopless_solution(model, dict(zip(names, draw, strict=True)))
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    model, before, after = read_model(sys.argv[1]), read_draws(sys.argv[2]), read_draws(sys.argv[3])
    counts = {"before": with_cycles(model, before), "after": with_cycles(model, after)}
    print(json.dumps({"seconds": cobrapy_seconds(model, before[:2]), **counts}))
