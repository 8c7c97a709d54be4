"""The report's sections on weights, thresholds and counts."""

from collections import Counter

import numpy as np

from reviewapp.matching.links import Pairs
from reviewapp.matching.results import probability
from reviewapp.matching.zones import ErrorCurve, Thresholds
from reviewapp.store.decisions import Purpose
from reviewapp.workflow import linking
from reviewapp.workflow.ledger import StandingVerdict
from reviewapp.workflow.report_chart import ZONE_NAMES, histogram
from reviewapp.workflow.report_layout import Chart, Grid, Paragraph, Section, decimal, percent
from reviewapp.workflow.workspace import Workspace

_ODDS_TRIED = (1, 4, 9, 19, 99, 999)
_VERDICTS: dict[StandingVerdict, str] = {
    "match": "Match",
    "nonmatch": "Non-match",
    "unsure": "Unsure",
    "disputed": "Disputed",
}
_DECIDED_BY: dict[Purpose, str] = {
    "review": "Confirmed by a reviewer",
    "adjudication": "Settled by adjudication",
    "import": "Imported as a label",
}


def weights_section(workspace: Workspace) -> Section:
    lines, tolerance = workspace.thresholds, workspace.settings.tolerance

    def row(name: str, weight: float, fixed: float | None, rule: str) -> tuple[str, ...]:
        if not np.isfinite(weight):
            return name, "There are no automatic links", "–", "–"
        return name, rule if fixed is None else "The lead", decimal(weight), _chance(weight)

    rows = [
        row(
            "Upper",
            lines.upper,
            tolerance.upper,
            f"At most {100 * tolerance.false_links:g}% false among links, and probability 90% or more",
        ),
        row(
            "Lower",
            lines.lower,
            tolerance.lower,
            f"At most {100 * tolerance.missed_links:g}% of matches among non-links, and probability 10% or less",
        ),
    ]
    return Section(
        "Weights and thresholds",
        [
            Paragraph(
                "A pair's weight is the log2 odds that it is a match. Pairs from the upper threshold up are linked "
                "automatically, those under the lower one are not linked, and those between need a person's answer."
            ),
            Chart("Pairs by weight (log scale)", histogram(workspace.scores.weight, lines)),
            Grid("Thresholds", ("Threshold", "Set by", "Weight", "Probability"), rows, text_columns=2),
        ],
    )


def counts_section(workspace: Workspace, links: Pairs) -> Section:
    return Section("Counts", [_by_zone(workspace), _by_decider(workspace, links)])


def sensitivity_section(workspace: Workspace) -> Section:
    lines, curve = workspace.thresholds, ErrorCurve(workspace.scores.weight, len(workspace.scores))
    tried = np.log2(_ODDS_TRIED).tolist()
    upper_rows, lower_rows = [], []
    for weight, cells in _alternatives(tried, lines.upper):
        at = curve.at(Thresholds(min(lines.lower, weight), weight))
        upper_rows.append((*cells, f"{at.links:,}", f"{at.possible:,}", decimal(at.false_links, 1)))
    for weight, cells in _alternatives([-each for each in tried], lines.lower):
        at = curve.at(Thresholds(weight, max(lines.upper, weight)))
        lower_rows.append((*cells, f"{at.nonlinks:,}", f"{at.possible:,}", decimal(at.missed_links, 1)))
    return Section(
        "Sensitivity to the thresholds",
        [
            Paragraph(
                "The zones by weight alone, if one threshold moved and the other stayed. Expected errors take the "
                "model's probabilities at face value: only an audit measures them."
            ),
            Grid(
                "Upper threshold",
                ("Weight", "Probability", "Links", "Possible links", "Expected false links"),
                upper_rows,
            ),
            Grid(
                "Lower threshold",
                ("Weight", "Probability", "Non-links", "Possible links", "Expected missed links"),
                lower_rows,
            ),
        ],
    )


def _alternatives(tried: list[float], used: float) -> list[tuple[float, tuple[str, str]]]:
    weights = [each for each in tried if abs(each - used) > 0.01] + ([used] if np.isfinite(used) else [])
    return [(each, (decimal(each) + " (in use)" * (each == used), _chance(each))) for each in sorted(weights)]


def _chance(weight: float) -> str:
    return percent(float(probability(np.array(weight))))


def _by_zone(workspace: Workspace) -> Grid:
    scores, answers, zones = workspace.scores, workspace.answers, workspace.zones
    at = linking.places(answers.left, answers.right, scores.left, scores.right)
    counts = Counter(
        (int(zones[place]) if place >= 0 else None, each.verdict)
        for place, each in zip(at.tolist(), workspace.standings(), strict=True)
    )
    sizes = np.bincount(zones, minlength=len(ZONE_NAMES))
    groups: list[tuple[int | None, str, int]] = [(zone, name, sizes[zone]) for zone, name in ZONE_NAMES.items()]
    if unscored := int((at < 0).sum()):
        groups.append((None, "Not scored", unscored))
    rows = []
    for zone, name, size in groups:
        answered = [counts[zone, verdict] for verdict in _VERDICTS]
        rows.append((name, *(f"{count:,}" for count in (size, size - sum(answered), *answered))))
    return Grid(
        "Pairs by the model's zone and people's verdicts", ("Zone", "Pairs", "Not answered", *_VERDICTS.values()), rows
    )


def _by_decider(workspace: Workspace, links: Pairs) -> Grid:
    answers, standings = workspace.answers, workspace.standings()
    is_linked = linking.places(answers.left, answers.right, *links) >= 0
    counts = Counter(
        each.decision.purpose
        for each, linked in zip(standings, is_linked, strict=True)
        if linked and each.verdict == "match"
    )
    automatic = "By the model, or implied by other links" if workspace.one_file else "By the model"
    rows = [
        (automatic, f"{len(links[0]) - counts.total():,}"),
        *((text, f"{counts[purpose]:,}") for purpose, text in _DECIDED_BY.items()),
        ("All links", f"{len(links[0]):,}"),
    ]
    return Grid("Links by how they were decided", ("Decided", "Links"), rows)
