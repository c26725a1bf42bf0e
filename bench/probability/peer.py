"""Time SciPy's normal distribution function on one problem, with several seeds."""

import json
import sys
import time

import numpy as np
from scipy.stats import multivariate_normal

path, limit, points, seeds = sys.argv[1], float(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
entries = np.fromfile(path)
n = round(len(entries) ** 0.5)
covariance, upper = entries.reshape(n, n), np.full(n, limit)
start = time.process_time()
found = [
    multivariate_normal.cdf(upper, cov=covariance, maxpts=points, abseps=0, releps=0, rng=seed)
    for seed in range(seeds)
]
seconds = (time.process_time() - start) / seeds
print(json.dumps({"Seconds": seconds, "Logs": np.log(np.maximum(found, 1e-320)).tolist()}))
