"""Time the peers on one chain: peers.py FOLDER CHAIN TASK...

The likeliest winner runs first. Once a method has given an accurate answer,
the others are stopped when they have clearly lost.
"""

import json
import multiprocessing
import resource
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import quantecon
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg as spl
from deeptime.markov.tools import analysis

Matrix = Any
Method = Callable[[Matrix], Any]

# Carom stops at this residual relative to the gap.
TOLERANCE = 1e-7
# An answer counts up to this relative error.
ACCURATE = 1e-6


def factor(a: Matrix) -> Any:
    """SuperLU's fastest setting for a diagonally dominant matrix."""
    return spl.splu(
        a.tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )


def law_by_lu(p: Matrix) -> Any:
    n = p.shape[0]
    if not sp.issparse(p):
        a = np.eye(n) - p.T
        a[-1] = 1
        return np.linalg.solve(a, np.eye(1, n, n - 1)[0])
    a = (sp.identity(n) - p).T.tocsc()
    law = np.append(factor(a[:-1, :-1]).solve(-a[:-1, -1].toarray().ravel()), 1)
    return law / law.sum()


def law_by_arnoldi(p: Matrix, basis: int) -> Any:
    law = spl.eigs(p.T, 1, which="LR", ncv=basis, tol=1e-12, v0=np.ones(p.shape[0]))[1][:, 0]
    return (law / law.sum()).real


def law_by_quantecon(p: Matrix) -> Any:
    if sp.issparse(p):
        return quantecon.MarkovChain(p).stationary_distributions[0]
    return quantecon.gth_solve(p)


def symmetrized(p: Matrix) -> Matrix:
    return p.multiply(p.T).sqrt() if sp.issparse(p) else np.sqrt(p * p.T)


def gap_by_lanczos(p: Matrix) -> Any:
    basis = 40 if sp.issparse(p) else 8
    values = spl.eigsh(
        symmetrized(p), 2, which="LA", ncv=basis, tol=TOLERANCE, return_eigenvectors=False
    )
    return 1 - values.min()


def gap_by_inverse(p: Matrix) -> Any:
    shift = 1e-9
    a = (1 + shift) * sp.identity(p.shape[0]) - symmetrized(p)
    inverse = spl.LinearOperator(p.shape, factor(a).solve, dtype=float)
    values = spl.eigsh(inverse, 2, ncv=12, tol=TOLERANCE, return_eigenvectors=False)
    return 1 / values.min() - shift


def gap_by_lapack(p: Matrix) -> Any:
    n = p.shape[0]
    return 1 - scipy.linalg.eigvalsh(symmetrized(p), subset_by_index=[n - 2, n - 2])[0]


def gap_by_arnoldi(p: Matrix) -> Any:
    values = spl.eigs(p, 2, which="LR", ncv=8, tol=TOLERANCE, return_eigenvectors=False)
    return 1 - values.real.min()


def gap_by_deeptime(p: Matrix) -> Any:
    return 1 - np.sort(analysis.eigenvalues(p, k=2).real)[0]


def time_by_squaring(p: Matrix) -> int:
    law, gaps = law_by_lu(p), np.empty_like(p)

    def mixed(power: Matrix) -> bool:
        np.abs(np.subtract(power, law, out=gaps), out=gaps)
        return bool(gaps.sum(axis=1).max() <= 0.5)

    powers = [p]
    while not mixed(powers[-1]):
        powers.append(powers[-1] @ powers[-1])
    steps, slow = 2 ** (len(powers) - 2), powers[-2]
    for level in reversed(range(len(powers) - 2)):
        later = slow @ powers[level]
        if not mixed(later):
            steps, slow = steps + 2**level, later
    return int(steps) + 1


def methods(chain: str, task: str) -> list[tuple[str, Method]]:
    if task == "t_mix":
        return [("NumPy squaring", time_by_squaring)]
    found: list[tuple[str, Method]]
    if task == "law":
        found = [("SciPy LU", law_by_lu)]
        found += [(f"SciPy Arnoldi, {k}", partial(law_by_arnoldi, basis=k)) for k in (6, 12, 20)]
        others: list[tuple[str, Method]] = [
            ("deeptime", analysis.stationary_distribution),
            ("QuantEcon", law_by_quantecon),
        ]
    else:
        direct = ("SciPy shift-invert", gap_by_inverse)
        if chain.startswith("dense"):
            direct = ("SciPy LAPACK", gap_by_lapack)
        found = [direct, ("SciPy Lanczos", gap_by_lanczos)]
        if "not reversible" in chain:
            found = []
        if chain.startswith("dense"):
            found.append(("SciPy Arnoldi", gap_by_arnoldi))
        others = [("deeptime", gap_by_deeptime)]
    return (found[::-1] if chain.startswith("expander") else found) + others


def run(method: Method, p: Matrix, answer: Any, out: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (12 << 30, 12 << 30))
    try:
        for _ in range(5):
            start = time.process_time()
            got = method(p)
            error = float(np.nan_to_num(np.abs(got / answer - 1).max(), nan=1e300))
            out.send({"Seconds": time.process_time() - start, "Error": error})
    except MemoryError:
        out.send({"Failure": "out of memory"})
    except (ValueError, RuntimeError) as failure:
        out.send({"Failure": type(failure).__name__})


def measure(method: Method, p: Matrix, answer: Any, limit: float) -> dict[str, Any]:
    """Return the best of five runs, or of fewer once they add up to two seconds."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(
        target=run, args=(method, p, answer, sender)
    )
    child.start()
    runs: list[dict[str, Any]] = []
    while len(runs) < 5 and receiver.poll(limit):
        runs.append(receiver.recv())
        if sum(r.get("Seconds", np.inf) for r in runs) > 2:
            break
    child.kill()
    child.join()
    late = {"Failure": f"over {limit:.1f}"}
    return min(runs, key=lambda r: r.get("Seconds", np.inf), default=late)


def race(p: Matrix, chain: str, task: str, answer: Any) -> list[dict[str, Any]]:
    limit, results = 20.0, []
    for name, method in methods(chain, task):
        result = measure(method, p, answer, limit)
        results.append({"Method": name, **result})
        if result.get("Error", 1) <= ACCURATE:
            limit = min(limit, 1 + result["Seconds"])
    return results


def main(folder: str, chain: str, *tasks: str) -> None:
    warnings.simplefilter("ignore")
    values, places = np.fromfile(f"{folder}/values"), np.fromfile(f"{folder}/places")
    if places.size:
        p = sp.csr_matrix((values, places.astype(int).reshape(-1, 2).T))
    else:
        p = values.reshape(round(values.size**0.5), -1)
        quantecon.gth_solve(np.full((2, 2), 0.5))  # compiles it
    results = {t: race(p, chain, t, np.fromfile(f"{folder}/{t}")) for t in tasks}
    json.dump(results, sys.stdout)


main(*sys.argv[1:])
