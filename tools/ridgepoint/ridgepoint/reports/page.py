"""A self-contained HTML page with no scripts. All text passes through `escape` here."""

import base64
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from ridgepoint.errors import InputError
from ridgepoint.files import write_whole
from ridgepoint.tables import Cell, as_csv, show

if TYPE_CHECKING:  # they are slow to load, and a profile's page needs neither
    from matplotlib.figure import Figure

    from ridgepoint.reports.causes import Finding

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: white;
  max-width: 62rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { margin-top: 2rem; border-bottom: 1px solid #d5dae1 }
nav a { margin-right: 0.8rem; white-space: nowrap } a { color: #0060a0 }
.wide { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.15rem 0.7rem; text-align: right; border-bottom: 1px solid #e8ebef;
  overflow-wrap: normal } td { white-space: nowrap }
.name { text-align: left; white-space: pre-wrap } .bad { color: #b00020; font-weight: 600 }
img { max-width: 100% } figure { margin: 1rem 0 } .save { font-size: 0.8rem; margin: 0.2rem 0 1rem }
li { margin-bottom: 0.5rem } summary { cursor: pointer }
.callees { display: flex; align-items: flex-end } .flame { margin: 1rem 0; font-size: 0.75rem }
.frame { flex: none; min-width: 0 } .frame > span { display: block; overflow: hidden;
  white-space: nowrap; text-overflow: ellipsis;
  text-indent: 3px; box-shadow: inset 0 0 0 1px white }
"""
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
ALARMS = ("FAILED", "failed", "INVALID", "WRONG", "CRASHED", "SLOW", "UNFINISHED")


def require_page_name(out: Path) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError("--out must end in .html")


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def data_address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def download(name: str, suffix: str, address: str) -> str:
    return f'<a download="{slug(name)}.{suffix}" href="{address}">{suffix.upper()}</a>'


class Page:
    def __init__(self, title: str, subtitle: str) -> None:
        self.title = title
        self.subtitle = subtitle
        self.sections: list[str] = []
        self.parts: list[str] = []

    def section(self, title: str) -> None:
        self.sections.append(title)
        self.parts.append(f'<h2 id="{slug(title)}">{escape(title)}</h2>')

    def heading(self, title: str) -> None:
        self.parts.append(f"<h3>{escape(title)}</h3>")

    def text(self, text: str) -> None:
        self.parts.append(f"<p>{escape(text)}</p>")

    def warning(self, text: str) -> None:
        self.parts.append(f'<p class="bad">{escape(text)}</p>')

    def findings(self, findings: list["Finding"]) -> None:
        items = (
            f"<li><b>{escape(f.claim)}</b> {escape(f.evidence)} <i>Try</i> {escape(f.remedy)}.</li>"
            for f in findings
        )
        self.parts.append(f'<ol id="found">{"".join(items)}</ol>')

    @contextmanager
    def folded(self, title: str) -> Iterator[None]:
        self.parts.append(f"<details><summary>{escape(title)}</summary>")
        yield
        self.parts.append("</details>")

    def table(
        self,
        name: str,
        heading: Sequence[str],
        rows: Sequence[Sequence[Cell]],
        names: int = 1,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        """`heading` has the CSV's field names, and `labels` what the page shows instead of some."""

        def line(tag: str, cells: Sequence[Cell]) -> str:
            styles = [
                f"{'name' if n < names else ''} {'bad' if cell in ALARMS else ''}".strip()
                for n, cell in enumerate(cells)
            ]
            pairs = zip(styles, cells, strict=True)
            return "<tr>" + "".join(
                f'<{tag} class="{s}">{escape(show(c))}</{tag}>' for s, c in pairs
            )

        shown = [(labels or {}).get(field, field) for field in heading]
        body = "\n".join([line("th", shown), *(line("td", row) for row in rows)])
        link = download(name, "csv", data_address("text/csv", as_csv(heading, rows).encode()))
        self.parts.append(
            f'<div class="wide"><table>{body}</table></div><p class="save">{link}</p>'
        )

    def figure(self, name: str, figure: "Figure") -> None:
        addresses = {}
        for suffix, kind in (("png", "image/png"), ("svg", "image/svg+xml")):
            picture = io.BytesIO()
            figure.savefig(picture, format=suffix)
            addresses[suffix] = data_address(kind, picture.getvalue())
        links = " ".join(download(name, suffix, address) for suffix, address in addresses.items())
        self.parts.append(
            f'<figure><img alt="{escape(name)}" src="{addresses["png"]}">'
            f'<figcaption class="save">{links}</figcaption></figure>'
        )

    def write(self, file: Path) -> None:
        write_whole(file, self.html().encode(errors="replace"))

    def html(self) -> str:
        links = " ".join(f'<a href="#{slug(title)}">{escape(title)}</a>' for title in self.sections)
        return "\n".join(
            [
                '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
                f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
                '<meta name="viewport" content="width=device-width, initial-scale=1">',
                f"<title>{escape(self.title)}</title><style>{STYLE}</style></head><body>",
                f"<h1>{escape(self.title)}</h1><p>{escape(self.subtitle)}</p><nav>{links}</nav>",
                *self.parts,
                "</body></html>\n",
            ]
        )
