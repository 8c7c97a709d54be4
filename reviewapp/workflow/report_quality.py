"""The audit's and the reviewers' figures as blocks, which the report, the window and the command line all show."""

from reviewapp.matching.zones import Zone
from reviewapp.workflow.audit_running import BLIND_SPOT, AuditResult
from reviewapp.workflow.report_chart import ZONE_NAMES
from reviewapp.workflow.report_layout import Block, Grid, Paragraph, decimal, percent
from reviewapp.workflow.team_agreement import TeamFigures
from reviewapp.workflow.team_merging import PacketStatus


def audit_blocks(result: AuditResult) -> list[Block]:
    measures = {
        "Precision: links that are true matches": result.precision,
        "Recall: true matches that are linked": result.recall,
    }
    rows = [
        (name, percent(each.value), f"{percent(each.low)} to {percent(each.high)}", percent(1 - each.value))
        for name, each in measures.items()
        if each
    ]
    return [
        *(Paragraph(text, warning=True) for text in result.warnings()),
        Grid("Estimates", ("Measure", "Estimate", "95% interval", "Error rate"), rows),
        Paragraph(BLIND_SPOT),
        sample_grid(result),
    ]


def sample_grid(result: AuditResult) -> Grid:
    tally = result.tally
    totals: dict[tuple[str, str], tuple[int, int, int]] = {}
    for stratum, answered, errors in zip(tally.strata, tally.answered, tally.errors, strict=True):
        key = ZONE_NAMES[Zone(stratum.zone)], "linked" if stratum.linked else "not linked"
        before = totals.get(key, (0, 0, 0))
        totals[key] = before[0] + stratum.size, before[1] + answered, before[2] + errors
    return Grid(
        f"The sample, drawn on {result.drawn[:10]}",
        ("Zone", "Result", "Pairs", "Answered", "Errors found"),
        [(*key, *(f"{count:,}" for count in counts)) for key, counts in totals.items()],
        text_columns=2,
    )


def agreement_summary(figures: TeamFigures) -> str:
    if not figures.double_reviewed:
        return "No pair has been reviewed by two people, so agreement has not been measured."
    return (
        f"Pairs reviewed by two or more people: {figures.double_reviewed:,}. "
        f"Agreement: {percent(figures.agreement)}. Kappa: {decimal(figures.kappa)}."
    )


def concerns(figures: TeamFigures) -> list[str]:
    return [f"{each.reviewer} stands out: {'; '.join(each.concerns)}." for each in figures.reviewers if each.concerns]


def reviewer_grid(figures: TeamFigures) -> Grid:
    return Grid(
        "Reviewers",
        ("Reviewer", "Answers", "Unsure", "Compared", "Agreement", "Kappa", "Overruled", "Seconds a pair"),
        [
            (
                each.reviewer,
                f"{each.answers:,}",
                f"{each.unsure:,}",
                f"{each.compared:,}",
                percent(each.agreement),
                decimal(each.kappa),
                f"{each.overruled:,}",
                decimal(each.seconds_per_pair, 1),
            )
            for each in figures.reviewers
        ],
    )


def agreement_blocks(figures: TeamFigures) -> list[Block]:
    warnings = [Paragraph(text, warning=True) for text in concerns(figures)]
    return [Paragraph(agreement_summary(figures)), *warnings, *([reviewer_grid(figures)] if figures.reviewers else [])]


def packet_grid(statuses: list[PacketStatus]) -> Grid:
    return Grid(
        "Work packets",
        ("Packet", "Reviewer", "Made", "State", "Pairs", "Answered"),
        [
            (str(each.number), each.reviewer, each.made[:10], each.state, f"{each.pairs:,}", f"{each.answered:,}")
            for each in statuses
        ],
        text_columns=4,
    )
