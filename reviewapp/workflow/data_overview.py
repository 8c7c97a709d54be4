"""What there is to know about a project's records before they are matched."""

from collections.abc import Callable
from dataclasses import dataclass

from reviewapp.matching.arrays import in_parallel
from reviewapp.matching.pairing import column_uses
from reviewapp.matching.settings import Field
from reviewapp.progress import SILENT, Progress
from reviewapp.store.sides import Side, SideName
from reviewapp.tables.findings import Finding, Topic, findings
from reviewapp.workflow.encodings import guessed_encodings
from reviewapp.workflow.settings import DateQuestion, current_fields, date_questions
from reviewapp.workflow.showing import visible_columns
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.similarity.metrics import METRICS

_BYTES_CHECKED_A_SECOND = 50e6


@dataclass(frozen=True)
class DataOverview:
    fields: tuple[Field, ...]
    findings: dict[SideName, list[str]]
    date_questions: list[DateQuestion]
    metrics: list[str]  # those that a field can be given


def data_overview(workspace: Workspace, progress: Progress = SILENT) -> DataOverview:
    fields = current_fields(workspace)
    found = for_each_source(workspace, fields, lambda _, found: found, "Checking the values", progress)
    texts = {which: _in_words(workspace, which, each) for which, each in found.items()}
    return DataOverview(fields, texts, date_questions(workspace, fields), list(METRICS))


def for_each_source[T](
    workspace: Workspace,
    fields: tuple[Field, ...],
    describe: Callable[[Side, tuple[Finding, ...]], T],
    stage: str,
    progress: Progress,
) -> dict[SideName, T]:
    """`describe` each source, given the findings on it. The two are worked on at once."""
    names: list[SideName] = ["left"] if workspace.one_file else ["left", "right"]
    sides = {which: workspace.side(which) for which in names}

    def work(which: SideName) -> T:
        return describe(sides[which], findings(sides[which].records.table, column_uses(fields, which)))

    seconds = max(side.table.nbytes for side in sides.values()) / _BYTES_CHECKED_A_SECOND
    return dict(zip(names, progress.wait_for(stage, lambda: in_parallel(work, names), seconds), strict=True))


def _in_words(workspace: Workspace, which: SideName, found: tuple[Finding, ...]) -> list[str]:
    visible = visible_columns(workspace, which)
    blanks_last = sorted(found, key=lambda each: each.topic is Topic.BLANKS)
    texts = [each.text_with_examples if each.column in visible else each.text for each in blanks_last]
    return guessed_encodings(workspace, workspace.side(which)) + texts
