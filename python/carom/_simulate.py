"""Selection with a simulator that is a Python function.

The command writes a sheet with an empty row for each replication that it wants next.
Those are filled in here, and the sheet goes back until one system is left.
"""

import csv
import itertools
import math
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ._errors import InvalidInputError, NotConvergedError
from ._process import FilePath, run
from ._result import Result

Simulator = Callable[[Any, int], float]


def select_by_function(
    simulate: Simulator, systems: Sequence[Any], source: FilePath, sheet: Path, **flags: Any
) -> Result:
    by_name = {str(system): system for system in systems}
    if len(by_name) < len(systems):
        raise InvalidInputError("two systems have the same name")
    if flags.keys() & {"command", "time_limit", "timeout"}:
        raise InvalidInputError("command, time_limit and timeout do not apply to simulate=")
    while True:
        try:
            found = run("select", source, output=sheet, **flags)
        except NotConvergedError as error:
            if not (error.result and error.result.get("next")):
                raise
        else:
            found["best"] = by_name[str(found.best)]
            return found
        _fill(sheet, simulate, by_name)
        source = sheet


def _fill(sheet: Path, simulate: Simulator, by_name: dict[str, Any]) -> None:
    with sheet.open(encoding="utf-8", newline="") as file:
        lines = list(file)
    remarks = list(itertools.takewhile(lambda line: line.startswith("# "), lines))
    rows = list(csv.reader(lines[len(remarks) :]))
    system, seed, value = (rows[0].index(heading) for heading in ("system", "seed", "value"))
    try:
        for row in rows:
            if row[value]:
                continue
            # A name that a spreadsheet would take for a formula has an apostrophe in front.
            name = row[system] if row[system] in by_name else row[system].removeprefix("'")
            outcome = float(simulate(by_name[name], int(row[seed])))
            if not math.isfinite(outcome):
                raise InvalidInputError(f"simulate gave {outcome} for {name} with seed {row[seed]}")
            row[value] = repr(outcome)
    finally:
        _replace(sheet.resolve(), remarks, rows)


def _replace(sheet: Path, remarks: list[str], rows: list[list[str]]) -> None:
    """Write the sheet whole or not at all, since it holds every replication so far."""
    with tempfile.TemporaryDirectory(prefix=".carom-", dir=sheet.parent) as folder:
        fresh = Path(folder, sheet.name)
        with fresh.open("w", encoding="utf-8", newline="") as file:
            file.writelines(remarks)
            csv.writer(file, lineterminator="\n").writerows(rows)
        shutil.copymode(sheet, fresh)
        fresh.replace(sheet)
