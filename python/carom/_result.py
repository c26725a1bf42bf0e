"""What a command found."""

import html
import reprlib
from pathlib import Path
from typing import Any


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring, self.maxlevel, self.maxdict = 200, 2, 6

    def repr_DataFrame(self, table: Any, level: int) -> str:
        return f"<DataFrame of {len(table)} rows>"


class Result(dict[str, Any]):
    """The object that a command prints with --json. Its keys are also attributes."""

    def __getattr__(self, key: str) -> Any:
        if key in self:
            return self[key]
        raise AttributeError(f"the result has no {key!r}, only {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        """Show one key a line, with long lists cut short."""
        lines = (f"    {key}={_Brief().repr(value)},\n" for key, value in self.items())
        return f"Result(\n{''.join(lines)})"

    def _repr_html_(self) -> str | None:
        """Have a notebook show the page that was written, if any."""
        if not (page := Path(self.get("page", ""))).is_file():
            return None
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:800px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(page.read_text("utf-8"))}"></iframe>'
