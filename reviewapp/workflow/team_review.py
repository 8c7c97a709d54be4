"""What double review gives: the reviewers' figures, and the disputes to settle."""

from dataclasses import dataclass

from reviewapp.errors import InputError
from reviewapp.store.decisions import Answer, Decision
from reviewapp.workflow import deciding
from reviewapp.workflow.team_agreement import Opinion, TeamFigures, team_figures
from reviewapp.workflow.workspace import Pair, Workspace

_IS_MATCH = {"match": True, "nonmatch": False}


@dataclass(frozen=True)
class Dispute:
    pair: Pair
    answers: list[Decision]

    def describe(self) -> str:
        return "; ".join(
            f"{each.reviewer}: {each.verdict}" + (f" ({each.note})" if each.note else "") for each in self.answers
        )


def figures(workspace: Workspace) -> TeamFigures:
    """Over each reviewer's own answers: not audits, adjudications or imported labels."""
    opinions = [
        Opinion((each.left_key, each.right_key), each.reviewer, _IS_MATCH.get(each.verdict or ""), each.seconds)
        for each in workspace.ledger.all_live()
        if each.purpose == "review"
    ]
    adjudicated = {
        keys: _IS_MATCH[standing.verdict]
        for keys, standing in workspace.ledger.standing.items()
        if standing.decision.purpose == "adjudication" and standing.verdict in _IS_MATCH
    }
    return team_figures(opinions, adjudicated)


def disputes(workspace: Workspace) -> list[Dispute]:
    """The adjudication queue: pairs that one reviewer called a match and another did not."""
    ledger = workspace.ledger
    disputed = sorted(keys for keys, standing in ledger.standing.items() if standing.verdict == "disputed")
    return [
        Dispute(pair, [each for each in ledger.live(keys) if each.purpose != "audit"])
        for keys in disputed
        if (pair := workspace.pair_of(keys))
    ]


def adjudicate(workspace: Workspace, pair: Pair, verdict: Answer, note: str = "", reason: str = "") -> None:
    """Give the verdict that stands, whatever the reviewers said. Their answers are kept, and still count in kappa."""
    if workspace.standing(pair) is None:
        raise InputError("No one has answered this pair, so there is nothing to settle.")
    deciding.decide(workspace, [deciding.Entry(pair, verdict, note, reason, purpose="adjudication")])
