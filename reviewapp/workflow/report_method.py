"""The report's sections on what went in and how it was matched."""

import platform
import sqlite3
from importlib.metadata import version

import pyarrow.compute as pc

from reviewapp.progress import SILENT, Progress
from reviewapp.store import file_format
from reviewapp.store.exchange import given_source
from reviewapp.store.sides import Side
from reviewapp.store.team import read_reveals
from reviewapp.tables.findings import Finding, Topic
from reviewapp.workflow.data_overview import for_each_source
from reviewapp.workflow.report_layout import Block, Grid, Paragraph, Section, decimal, percent
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.workspace import Workspace

_LIBRARIES = ("reviewapp", "numpy", "scipy", "scikit-learn", "rapidfuzz", "pyarrow")


def sources_section(workspace: Workspace, progress: Progress = SILENT) -> Section:
    described = for_each_source(workspace, workspace.fields, _source, "Describing the sources", progress)
    return Section("Sources and their quality", [block for blocks in described.values() for block in blocks])


def method_section(workspace: Workspace) -> Section:
    model, settings = workspace.model, workspace.settings
    passes = ["automatic"] * settings.automatic_blocking + [
        f"{each.method} on {', '.join(each.fields)}" for each in settings.blocking
    ]
    rules = [f"{each.action} if {each.left_column} {each.relation} {each.right_column}" for each in settings.rules]
    given = given_source(workspace.database)
    facts = {
        "Link type": str(model.link_type),
        "Candidate pairs": f"imported from {given}" if given else "; ".join(passes),
        "Pairs compared": f"{model.candidates:,}",
        "Pairing of columns": "automatic" if settings.fields is None else "set by the lead",
        "Fields combined by": settings.combination,
        "Learned edit distance": "on" if settings.learned_distance else "off",
        "Answers trained on": f"{model.answers:,}",
        "Rules": "; ".join(rules) or "none",
        "Masked columns": ", ".join(sorted(masked_columns(workspace))) or "none",
        "Masked values revealed": f"{len(read_reveals(workspace.database)):,}",
    }
    blocks: list[Block] = [Paragraph(model.method), Grid("Settings", ("Setting", "Value"), list(facts.items()), 2)]
    fields = [
        (
            " + ".join(field.left.names),
            " + ".join(field.right.names),
            field.metric or str(field.kind),
            *(decimal(extreme(level.weight for level in learned.levels), 1) for extreme in (max, min)),
        )
        for field, learned in zip(workspace.fields, model.fields, strict=False)
    ]
    if fields:
        blocks.append(
            Grid("Fields compared", ("Left", "Right", "Compared as", "Highest weight", "Lowest weight"), fields, 3)
        )
    return Section("Method and settings", blocks)


def versions_section(workspace: Workspace) -> Section:
    run = workspace.scored.run
    rows = [
        ("Project", f"{workspace.database.fact('uid')}, file format {file_format.VERSION}"),
        ("Model", f"number {run.number}, scored {run.time[:16].replace('T', ' ')} UTC"),
        ("Decision log", f"{len(workspace.ledger.decisions):,} entries"),
        *((name, version(name)) for name in _LIBRARIES),
        ("Python", platform.python_version()),
        ("SQLite", sqlite3.sqlite_version),
    ]
    return Section("Versions", [Grid("When this report was written", ("Part", "Version"), rows, 2)])


def _source(side: Side, found: tuple[Finding, ...]) -> list[Block]:
    rows = []
    for name in side.columns:
        values = side.table[name]
        filled = values.filter(pc.not_equal(pc.utf8_trim_whitespace(values), ""))
        rows.append((name, percent(len(filled) / max(len(values), 1)), f"{pc.count_distinct(filled).as_py():,}"))
    ids = f"ids in “{side.id_column}”" if side.id_column else "numbered by row"
    return [
        Grid(f"{side.name}: {len(side):,} records, {ids}", ("Column", "Filled", "Distinct values"), rows),
        *(Paragraph(each.text) for each in found if each.topic is not Topic.BLANKS),
    ]
