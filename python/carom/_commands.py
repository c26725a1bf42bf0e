"""One function for each subcommand."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ._discrete import write_graph, write_problem, write_sequences
from ._draws import read_draws
from ._errors import InvalidInputError, NoAnswerError, NotConvergedError
from ._inputs import Draws, Files, Model, scratch
from ._normal import box, under_law
from ._process import FilePath, flag_texts, run, run_for_text
from ._result import Result
from ._simulate import Simulator, select_by_function

_COBRAPY_KEYWORDS = {
    "method": "it picks the fastest walk itself",
    "thinning": "it spaces the draws until they are nearly independent",
    "processes": "it uses every core, or threads=N",
}


def sample(
    model: Model,
    n: int | None = None,
    *,
    seed: int | None = None,
    extra_variables: bool = False,
    **flags: Any,
) -> pd.DataFrame:
    """Draw n nearly independent points (by default 1,000), as one row each.

    The model is a cobra.Model, a path, a `Polytope`, or (A, b) for `A @ x <= b`. The
    columns are its variables: for a cobra.Model its reactions, followed by those that
    were added to its solver if `extra_variables` is set.

    Common flags are `ess`, `fraction`, `knockout`, `bound={"ID": (lo, hi)}`, `where`,
    `medium={"ID": uptake}`, `objective`, `clip`, `checkpoint` and `time_limit`.
    `parsimony=1.1` and `measured={"ID": (value, sd)}`, or a table of those, tilt the law.
    `diagnostics`, `statistics` and `to_arviz` take the result.
    A run that does not converge raises `NotConvergedError`.
    """
    for keyword in flags.keys() & _COBRAPY_KEYWORDS:
        raise InvalidInputError(f"Carom has no {keyword}=: {_COBRAPY_KEYWORDS[keyword]}")
    with scratch() as files:
        path = Path(flags.pop("output", None) or files.folder / "draws.npz")
        if path.suffix.lower() != ".npz":
            raise InvalidInputError("output must be an .npz file; save others from the DataFrame")
        reactions = getattr(model, "reactions", None)
        columns = None if reactions is None or extra_variables else len(reactions)
        model = under_law(model, flags)
        flags = files.edits({"draws": n, "seed": seed, **flags})
        try:
            summary = run_for_text("sample", files.model(model), output=path, **flags)
        except NotConvergedError as error:
            if error.result is not None:
                error.result = read_draws(
                    Path(error.result.output), json.dumps(error.result), columns
                )
            raise
        return read_draws(path, summary, columns, private=path.parent == files.folder)


def batch(
    models: Model | list[FilePath] | Mapping[str, Model],
    output: FilePath,
    *,
    table: FilePath | pd.DataFrame | None = None,
    **flags: Any,
) -> Result:
    """Sample each model under each row of a table of conditions, into a folder.

    Give one model, a list of paths, or a dictionary that names models in memory; a
    file keeps its own name. Each of the result's `conditions` has a `status`, and an
    `output` in the folder that `load` reads. A condition with no answer, such as a lethal
    knock-out, only gives a warning. `each_gene=True` or `reference=NAME` makes it a screen.
    """
    # Slurm jobs, and a batch that is continued, read their inputs after this call ends.
    files = Files(Path(output, ".inputs"))
    flags = files.edits({"format": None if flags.get("each_gene") else "npz", **flags})
    if isinstance(models, Mapping):
        sources = [files.model(model, name=name) for name, model in models.items()]
    elif isinstance(models, list):
        sources = [files.model(model, name=f"model{k + 1}") for k, model in enumerate(models)]
    else:
        sources = [files.model(models)]
    try:
        return run("batch", *sources, output=output, table=files.conditions(table), **flags)
    except NoAnswerError as error:
        if not isinstance(error.result, Result):
            raise
        warnings.warn(str(error), stacklevel=2)
        return error.result


def merge(folder: FilePath, **flags: Any) -> Result:
    """Sum up a batch, or judge a run's shards together and write them to `output=`."""
    return run("merge", folder, **flags)


def diagnose(path: FilePath, **flags: Any) -> Result:
    """Judge a file of draws from any sampler. `diagnostics` does so for a DataFrame."""
    return run("diagnose", path, **flags)


def inspect(model: Model, **flags: Any) -> Result:
    """Describe a body. Its `status` is "ok", "empty" or "unbounded"; none of them raises."""
    try:
        return _on_model("inspect", model, flags)
    except NoAnswerError as error:
        if not isinstance(error.result, Result):
            raise
        return error.result


def volume(model: Model, **flags: Any) -> Result:
    """Estimate a body's `log_volume`, with its `standard_error`."""
    return _on_model("volume", model, flags)


def integrate(model: Model, of: str, **flags: Any) -> Result:
    """Estimate the `integral` and the `mean` of an expression over a body."""
    return _on_model("integrate", model, {"of": of, **flags})


def probability(
    model: Model | None = None, *, lower: Any = None, upper: Any = None, **flags: Any
) -> Result:
    """Find a normal law's `probability` and `log_probability` of a body, or of a box.

    The law is `mean=` with `covariance=` or `precision=`, which `sample` and `integrate`
    take too. Each is a path or an array, and the matrix may be sparse. Those with labels
    go by name. `standard_error` is that of the logarithm, and at most `error=0.01`.
    """
    if model is None:
        model = box(lower, upper, flags)
    elif lower is not None or upper is not None:
        raise InvalidInputError("give a model or lower= and upper=, not both; bound= edits a model")
    return _on_model("probability", model, flags)


def ranges(model: Model, only: Iterable[Any] | None = None, **flags: Any) -> Result:
    """Find the least and the greatest value of each variable, or `only` of those listed.

    The result's `ranges` maps each name to a pair, in which None stands for no limit.
    For a metabolic model this is flux variability analysis, as with `fraction=0.9`.
    """
    return _on_model("ranges", model, {"only": only, **flags})


def reduce(model: Model, **flags: Any) -> Result:
    """Find the `redundant` constraints. `output="small.lp"` writes the rest."""
    return _on_model("reduce", model, flags)


def minimize(model: Model, of: str, **flags: Any) -> Result:
    """Find the least `value` of an expression over a body, and its `point`."""
    return _on_model("minimize", model, {"of": of, **flags})


def infer(
    network: FilePath, evidence: FilePath | Mapping[Any, Any] | None = None, **flags: Any
) -> Result:
    """Estimate the `marginals` and `log_z` of a discrete model.

    The evidence is a file, or a dictionary from variables to their observed values.
    """
    if isinstance(evidence, Mapping):
        return run("infer", network, observe=evidence, **flags)
    return run("infer", network, evidence=evidence, **flags)


def count(graph: Any, **flags: Any) -> Result:
    """Estimate the `log_count` of a graph's `independent_sets=True` or `colourings=Q`.

    The graph is a path, a dense, sparse or labelled adjacency matrix, a list of edges
    `(u, v)` or `(u, v, weight)`, or a NetworkX graph.
    """
    with scratch() as files:
        return _labelled("count", *write_graph(graph, files.folder), flags)


def anneal(graph: Any, **flags: Any) -> Result:
    """Search for a maximum `cut` of a graph, or the least `energy` of an Ising or QUBO model.

    A graph is as for `count`. With `qubo=True`, a matrix Q gives the energy `x @ Q @ x`.
    With `ising=True`, `(h, J)` gives `h @ s + s @ J @ s`, and a diagonal entry of J counts
    as a field. A dictionary `{(i, j): weight}` may stand for a matrix.
    """
    write = write_problem if flags.get("ising") or flags.get("qubo") else write_graph
    with scratch() as files:
        return _labelled("anneal", *write(graph, files.folder), flags)


def _labelled(
    command: str, path: FilePath, labels: list[Any] | None, flags: dict[str, Any]
) -> Result:
    """Run a command on variables that are numbered, and give the result their labels."""

    def relabel(result: object) -> None:
        if labels is not None and isinstance(result, Result):
            result["names"] = labels

    try:
        found = run(command, path, **flags)
    except NotConvergedError as error:
        relabel(error.result)
        raise
    relabel(found)
    return found


def mixing(chain: Any, **flags: Any) -> Result:
    """Analyse a finite chain: a path, or a dense, sparse or labelled matrix with rows "from".

    With `trajectory=True` it fits one to a sequence of states, to a list of them, or to a
    DataFrame with the column "state". The result then has intervals, as it has for counts.
    """
    for flag in flags.keys() & {"start", "set", "target"}:
        flags[flag] = ",".join(flag_texts(flag, flags[flag])) or None
    with scratch() as files:
        if flags.get("trajectory"):
            return run("mixing", write_sequences(chain, files.folder), **flags)
        return run("mixing", files.chain(chain), **flags)


def select(
    replications: FilePath | pd.DataFrame | None = None,
    *,
    systems: int | FilePath | Sequence[Any] | None = None,
    simulate: Simulator | None = None,
    **flags: Any,
) -> Result:
    """Pick the `best` system, from a table of replications or by simulating more.

    The simulator is a function `simulate(system, seed)` that returns one number, or a
    shell `command=`. The table has the columns "system" and "value", or else a column
    for each system. `output=` keeps the replications, even if the function raises.
    `symmetric=True` or `range=(low, high)` states what the noise is, for a shorter run.
    """
    if "range" in flags:
        flags["range"] = ":".join(flag_texts("range", flags["range"])) or None
    if isinstance(replications, pd.DataFrame) and replications.columns.dtype.kind in "iuf":
        # In a file, a header of numbers would pass for replications.
        replications = replications.melt(var_name="system").dropna()
    with scratch() as files:
        if simulate is None:
            sources = [] if replications is None else [files.table(replications, index=False)]
            return run("select", *sources, systems=files.names(systems), **flags)
        if systems is None or isinstance(systems, str | os.PathLike):
            raise InvalidInputError("simulate= needs systems=, as a list or a number")
        systems = range(1, systems + 1) if isinstance(systems, int) else systems
        if replications is None:
            replications = pd.DataFrame({"system": map(str, systems), "value": None})
        sheet = Path(flags.pop("output", None) or files.folder / "replications.csv")
        source = files.table(replications, index=False)
        return select_by_function(simulate, systems, source, sheet, **flags)


def report(subject: Draws | Result, output: FilePath = "report.html", **flags: Any) -> Result:
    """Write the page of draws, or of a result of `volume`, `mixing`, `anneal` or `select`.

    `model=` describes draws that do not come from Carom. A notebook shows the page.
    """
    with scratch() as files:
        if flags.get("model") is not None:
            flags["model"] = files.model(flags["model"])
        name = Path(output).stem
        path = (
            files.result(subject, name)
            if isinstance(subject, Result)
            else files.draws(subject, name)
        )
        return run("report", path, output=output, **flags)


def compare(
    a: Draws, b: Draws, *, names: tuple[str, str] = ("first", "second"), **flags: Any
) -> Result:
    """Rank what differs between two runs, in the DataFrames `groups`, `subsystems` and `changes`.

    `page=` writes a page, on which DataFrames go by their `names`. `per=` divides by growth
    or an uptake, and `model=` describes draws that do not come from Carom.
    """
    if names[0].casefold() == names[1].casefold():
        raise InvalidInputError("the two runs need different names")
    with scratch() as files:
        if flags.get("model") is not None:
            flags["model"] = files.model(flags["model"])
        paths = files.draws(a, names[0]), files.draws(b, names[1])
        try:
            return _tabulated(run("compare", *paths, **flags))
        except NotConvergedError as error:
            error.result = error.result and _tabulated(error.result)
            raise


def _tabulated(comparison: Result) -> Result:
    for key in ("groups", "subsystems", "changes"):
        comparison[key] = pd.DataFrame(comparison[key] or {"name": []}).set_index("name")
    return comparison


def _on_model(command: str, model: Model, flags: dict[str, Any]) -> Result:
    with scratch() as files:
        return run(command, files.model(under_law(model, flags)), **files.edits(flags))
