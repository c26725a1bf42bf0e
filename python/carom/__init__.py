"""Fast random-walk Monte Carlo, with an error bar on every number.

    draws = carom.sample(model, 1000, seed=1)
    carom.diagnostics(draws).min_ess

Each function runs the subcommand of the same name. Its further keywords are that
command's flags, as in `time_limit=30` for `--time-limit 30s`; `carom COMMAND --help`
lists them. All take `progress`: True, False, or a function that receives each
`Progress`. By default a bar is drawn in terminals and notebooks.
"""

from ._commands import (
    anneal,
    batch,
    compare,
    count,
    diagnose,
    infer,
    inspect,
    integrate,
    merge,
    minimize,
    mixing,
    probability,
    ranges,
    reduce,
    report,
    sample,
    select,
    volume,
)
from ._draws import diagnostics, load, statistics, to_arviz
from ._errors import CaromError, InvalidInputError, NoAnswerError, NotConvergedError
from ._polytope import Hull, Polytope
from ._process import run
from ._progress import Progress
from ._result import Result

__all__ = [
    "CaromError",
    "Hull",
    "InvalidInputError",
    "NoAnswerError",
    "NotConvergedError",
    "Polytope",
    "Progress",
    "Result",
    "anneal",
    "batch",
    "compare",
    "count",
    "diagnose",
    "diagnostics",
    "infer",
    "inspect",
    "integrate",
    "load",
    "merge",
    "minimize",
    "mixing",
    "probability",
    "ranges",
    "reduce",
    "report",
    "run",
    "sample",
    "select",
    "statistics",
    "to_arviz",
    "volume",
]
