"""The blocks that a report is written in, and their two renderings. Text in a block is never markup."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

lazy import typst
lazy from jinja2 import StrictUndefined, Template

from reviewapp.resource_files import RESOURCES

TEMPLATES = RESOURCES / "report"


@dataclass(frozen=True)
class Paragraph:
    text: str
    warning: bool = False
    kind: str = field(default="paragraph", init=False)


@dataclass(frozen=True)
class Grid:
    """A table. The columns after the first `text_columns` hold numbers, and are set flush right."""

    caption: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    text_columns: int = 1
    kind: str = field(default="grid", init=False)


@dataclass(frozen=True)
class Chart:
    caption: str
    svg: str
    kind: str = field(default="chart", init=False)


Block = Paragraph | Grid | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: list[Section]


def as_html(report: Report) -> bytes:
    """One page that refers to no other file."""
    return template("report.html").render(report=report).encode()


def as_pdf(report: Report) -> bytes:
    source = (TEMPLATES / "report.typ").read_bytes()
    pdf = typst.compile(source, sys_inputs={"report": json.dumps(asdict(report))})
    assert isinstance(pdf, bytes)
    return pdf


def template(name: str) -> Template:
    source = (TEMPLATES / name).read_text(encoding="utf-8")
    return Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)


def percent(share: float | None) -> str:
    """To one decimal place, but never rounded to none or all."""
    if share is None:
        return "–"
    if 0.999 < share < 1:
        return ">99.9%"
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def decimal(number: float | None, places: int = 2) -> str:
    return "–" if number is None else f"{number:z,.{places}f}"
