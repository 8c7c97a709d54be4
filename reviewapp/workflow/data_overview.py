"""What there is to know about a project's records before they are matched."""

from dataclasses import dataclass

from reviewapp.matching.pairing import column_uses
from reviewapp.matching.settings import Field
from reviewapp.store.sides import SideName
from reviewapp.tables.findings import Topic, findings
from reviewapp.workflow.encodings import guessed_encodings
from reviewapp.workflow.settings import DateQuestion, current_fields, date_questions
from reviewapp.workflow.showing import visible_columns
from reviewapp.workflow.workspace import Workspace


@dataclass(frozen=True)
class DataOverview:
    fields: tuple[Field, ...]
    findings: dict[SideName, list[str]]
    date_questions: list[DateQuestion]
    metrics: list[str]  # those that a field can be given


def data_overview(workspace: Workspace) -> DataOverview:
    from reviewapp.similarity.metrics import METRICS

    fields = current_fields(workspace)
    sides: list[SideName] = ["left"] if workspace.one_file else ["left", "right"]
    found = {which: _findings(workspace, which, fields) for which in sides}
    return DataOverview(fields, found, date_questions(workspace, fields), list(METRICS))


def _findings(workspace: Workspace, which: SideName, fields: tuple[Field, ...]) -> list[str]:
    visible = visible_columns(workspace, which)
    found = findings(workspace.side(which).records.table, column_uses(fields, which))
    blanks_last = sorted(found, key=lambda each: each.topic is Topic.BLANKS)
    texts = [each.text_with_examples if each.column in visible else each.text for each in blanks_last]
    return guessed_encodings(workspace, workspace.side(which)) + texts
