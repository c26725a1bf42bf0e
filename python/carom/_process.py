"""Running the command."""

import json
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from ._errors import BY_STATUS, CaromError
from ._progress import Listener, Progress, listening
from ._result import Result

FilePath = str | os.PathLike[str]

_DURATIONS = {"time_limit", "timeout"}
_EXPRESSIONS = {"where", "of", "log_density", "objective"}
_LONGEST_FLAG = 8_000 if os.name == "nt" else 100_000  # bytes that a command line is sure to take
_SECONDS_TO_STOP = 2


def run(command: str, /, *arguments: FilePath, **flags: Any) -> Result:
    """Run any subcommand on files, and return what it prints with --json.

    A flag that is None is left out, a list repeats its flag, and a dictionary gives
    one `--flag KEY=VALUE` for each entry, where a pair stands for `LO:HI`.
    """
    return Result(json.loads(run_for_text(command, *arguments, **flags)))


def run_for_text(
    command: str, /, *arguments: FilePath, progress: bool | Listener | None = None, **flags: Any
) -> str:
    line = [_binary(), command, "--json", "--progress-lines"]
    with ExitStack() as stack:
        line += [
            f"--{name.replace('_', '-')}={text}"
            for name, value in flags.items()
            for text in _short_texts(name, list(flag_texts(name, value)), stack)
        ]
        line += ["--", *(os.fspath(argument) for argument in arguments)]
        printed = stack.enter_context(tempfile.TemporaryFile())
        listener = stack.enter_context(listening(progress))
        status, message = _wait(line, printed, listener)
        printed.seek(0)
        output = printed.read().decode()
    if status == 0:
        if message:
            warnings.warn(message, stacklevel=3)
        return output
    error = BY_STATUS.get(status, CaromError)(message or f"carom ended with status {status}")
    if status in BY_STATUS and output:
        error.result = Result(json.loads(output))
    raise error


def _short_texts(name: str, texts: list[str], stack: ExitStack) -> list[str]:
    """Move expressions that are too long for a command line into a file."""
    if name not in _EXPRESSIONS or sum(len(text.encode()) for text in texts) <= _LONGEST_FLAG:
        return texts
    path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="carom-")), f"{name}.txt")
    typed = [text for text in texts if not text.startswith("@")]
    if name == "where":  # brackets keep a constraint of several lines in one piece
        typed = [f"({text}\n) and" for text in typed]
    path.write_text("\n".join(typed).removesuffix(" and"), encoding="utf-8")
    return [f"@{path}", *(text for text in texts if text.startswith("@"))]


def _binary() -> str:
    """Find the command: the one that CAROM_BINARY names, the wheel's own, or the PATH's."""
    bundled = Path(__file__).with_name("bin") / ("carom.exe" if os.name == "nt" else "carom")
    name = os.environ.get("CAROM_BINARY") or (str(bundled) if bundled.exists() else "carom")
    found = shutil.which(name)
    if found is None:
        raise CaromError(f"the command {name} cannot be run; install Carom's wheel again")
    return found


def flag_texts(name: str, value: object) -> Iterator[str]:
    """Spell a keyword's value as the values of its flag."""
    if value is None:
        return
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, str | os.PathLike):
        yield os.fspath(value)
    elif hasattr(value, "items"):  # a Series as well as a Mapping
        for key, entry in value.items():
            sides = entry if isinstance(entry, tuple | list) else [entry]
            limits = ":".join("" if side is None else str(side) for side in sides)
            yield f"{getattr(key, 'id', key)}={limits}"
    elif isinstance(value, Iterable):
        for each in value:
            yield from flag_texts(name, each)
    elif name in _DURATIONS:
        yield f"{value:f}s"
    elif isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        yield str(int(value))  # so that 1e4 can count things
    else:
        yield str(getattr(value, "id", value))  # a gene or a reaction stands for its id


def _wait(line: list[str], printed: IO[bytes], listener: Listener) -> tuple[int, str]:
    """Run a command to its end, and return its exit status and its message."""
    message = []
    # In a session of its own it gets one signal, ours, however Python is interrupted.
    with subprocess.Popen(
        line,
        stdin=subprocess.DEVNULL,
        stdout=printed,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            for text in process.stderr or ():
                if text.startswith('{"kind":"progress",'):
                    report = json.loads(text)
                    listener(Progress(report["stage"], report["progress"] or 0, report["detail"]))
                else:
                    message.append(text)
            return process.wait(), "".join(message).removeprefix("carom: ").strip()
        finally:
            _stop(process)


def _stop(process: subprocess.Popen[str]) -> None:
    process.terminate()
    try:
        process.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()  # so that it writes nothing more while its files are cleared away
