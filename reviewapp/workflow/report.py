"""The linkage report. It is made of counts, rates and column names, and holds no individual's values."""

from collections.abc import Sequence
from pathlib import Path

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.links import Pairs
from reviewapp.progress import SILENT, Progress
from reviewapp.tables.atomic import atomic_file
from reviewapp.workflow import audit_running, deciding, linking, scoring, team_review
from reviewapp.workflow.conflicts import standing_conflicts
from reviewapp.workflow.creating import FilePath
from reviewapp.workflow.destinations import check_destination
from reviewapp.workflow.report_layout import Block, Grid, Paragraph, Report, Section, as_html, as_pdf
from reviewapp.workflow.report_method import method_section, sources_section, versions_section
from reviewapp.workflow.report_quality import agreement_blocks, audit_blocks
from reviewapp.workflow.report_results import counts_section, sensitivity_section, weights_section
from reviewapp.workflow.report_subgroups import subgroup_sections
from reviewapp.workflow.workspace import Workspace

_RENDERERS = {".html": as_html, ".htm": as_html, ".pdf": as_pdf}


def write_report(
    workspace: Workspace, path: FilePath, subgroups: Sequence[str] | None = None, progress: Progress = SILENT
) -> None:
    """As HTML or PDF, by the suffix. `subgroups` are the columns to give link rates for."""
    path = Path(path)
    if (render := _RENDERERS.get(path.suffix.lower())) is None:
        raise InputError(f"A report's name must end in .html or .pdf, and {path.name} does not.")
    workspace.read_sides(progress.part(0, 0.05))
    check_destination(workspace, path)
    report = compose(workspace, [subgroups] if isinstance(subgroups, str) else subgroups, progress.part(0.05, 0.8))
    progress.step("Laying out the report", 0.8)
    content = render(report)
    with atomic_file(path) as file:
        file.write(content)


def compose(workspace: Workspace, subgroups: Sequence[str] | None = None, progress: Progress = SILENT) -> Report:
    if workspace.is_packet:
        raise ProjectError("A work packet has no report. Write one for the project that it came from.")
    workspace.sync()
    progress.step("Counting links", 0)
    links = linking.links(workspace)
    audit = audit_running.result(workspace) if audit_running.has_sample(workspace) else None
    progress.step("Comparing subgroups", 0.1)
    by_subgroup = subgroup_sections(workspace, links, subgroups)
    sections = [
        _summary(workspace, links, audit),
        sources_section(workspace, progress.part(0.3, 1)),
        method_section(workspace),
        weights_section(workspace),
        counts_section(workspace, links),
        _audit_section(audit),
        Section("Reviewer agreement", agreement_blocks(team_review.figures(workspace))),
        *by_subgroup,
        sensitivity_section(workspace),
        versions_section(workspace),
    ]
    return Report("Linkage report", f"{workspace.path.name}, {deciding.now()[:10]}", sections)


def _summary(workspace: Workspace, links: Pairs, audit: audit_running.AuditResult | None) -> Section:
    job = (
        f"Duplicates were sought in {workspace.left.name}."
        if workspace.one_file
        else f"{workspace.left.name} was linked to {workspace.right.name}."
    )
    blocks: list[Block] = [Paragraph(job)]
    if scoring.needs_match(workspace):
        blocks.append(Paragraph("The records or the settings have changed since the pairs were scored.", warning=True))
    if standing_conflicts(workspace):
        blocks.append(Paragraph("Some answers conflict with each other, so some links must be wrong.", warning=True))
    rows = [
        ("Links", f"{len(links[0]):,}"),
        ("Possible links not yet reviewed, and so not linked", f"{len(linking.unreviewed(workspace)):,}"),
        ("Disputed pairs, not linked until settled", f"{len(team_review.disputes(workspace)):,}"),
    ]
    for name, estimate in {
        "precision": audit and audit.precision,
        "recall among candidates": audit and audit.recall,
    }.items():
        rows.append(
            (f"Audited {name}" + (" (stale)" if audit and audit.stale else ""), str(estimate or "not measured"))
        )
    return Section("Summary", [*blocks, Grid("The result", ("Measure", "Value"), rows)])


def _audit_section(audit: audit_running.AuditResult | None) -> Section:
    if audit is None or not audit.tally.answered.any():
        return Section(
            "Audited error rates",
            [Paragraph("No audit has been answered, so the error rates are not known.", warning=True)],
        )
    method = Paragraph(
        "A random sample of pairs, stratified by weight across the three zones, was answered without sight of the "
        "model's view. The estimates take those answers to be right."
    )
    return Section("Audited error rates", [method, *audit_blocks(audit)])
