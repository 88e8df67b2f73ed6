"""Tables, as plain text and as CSV."""

import csv
import io
from collections.abc import Sequence

Cell = str | float | None


def show(cell: Cell) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, str | int):
        return str(cell)
    return f"{cell:.0f}" if 100 <= abs(cell) < 1e6 else f"{cell:.3g}"


def format_count(count: int, noun: str) -> str:
    """As in "1 rank" and "2 ranks"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Someone else's text, on one line and without codes that a terminal would obey."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def percent(share: float | None, sign: str = "") -> str | None:
    return None if share is None else f"{round(100 * share, 0) + 0.0:{sign}.0f} %"


def table(heading: Sequence[str], rows: Sequence[Sequence[Cell]], names: int = 1) -> str:
    """The first `names` columns are set to the left."""
    lines = [list(heading), *([show(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            text.ljust(width) if n < names else text.rjust(width)
            for n, (text, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in lines
    )


def as_csv(heading: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f"'{cell}"
            if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@"))
            else cell
            for cell in row
        ]
        for row in [heading, *rows]
    )
    return text.getvalue()
