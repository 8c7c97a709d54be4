"""Numbers, zones and verdicts as the window says them. Each colour comes with a sign or a word."""

import math
from datetime import datetime

from reviewapp.gui.theme import Tone
from reviewapp.matching.results import Flag
from reviewapp.matching.zones import Zone
from reviewapp.workflow.showing import PairRow
from reviewapp.workflow.wording import counted

VERDICTS: dict[str, tuple[str, Tone]] = {
    "match": ("✓ Match", "good"),
    "nonmatch": ("✕ Non-match", "bad"),
    "unsure": ("? Unsure", "warning"),
    "disputed": ("! Disputed", "warning"),
}
ZONES: dict[Zone, tuple[str, Tone]] = {
    Zone.NONLINK: ("Non-link", "bad"),
    Zone.POSSIBLE: ("Possible link", "warning"),
    Zone.LINK: ("Link", "good"),
}
_HELD_BACK = {
    Flag.TWINS: "they may be twins",
    Flag.PARENT_CHILD: "they may be parent and child",
    Flag.SIBLINGS: "they may only be related",
    Flag.VERSIONS: "a date or an amount differs",
    Flag.TIE: "another record fits as well",
}


def signed(weight: float, decimals: int = 1) -> str:
    if math.isinf(weight):
        return "off"
    return f"{weight:+.{decimals}f}".replace("-", "−") if round(weight, decimals) else "0"


def chance(probability: float) -> str:
    """Never 0% or 100%: the model is not certain of anything."""
    if probability > 0.99:
        return ">99%"
    return "<1%" if probability < 0.01 else f"{probability:.0%}"


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 1:
        return "under a minute"
    return (
        f"about {counted(minutes, 'minute')}"
        if minutes < 90
        else f"about {round(minutes / 60, 1 if minutes < 600 else 0):,g} hours"
    )


def local_time(iso_time: str) -> str:
    return f"{datetime.fromisoformat(iso_time).astimezone():%Y-%m-%d %H:%M}"


def model_view(row: PairRow) -> str:
    """What the model makes of a pair, in a few characters."""
    return "not scored" if row.probability is None else chance(row.probability)


def standing(row: PairRow, hide_scores: bool = False) -> str:
    """A pair's verdict if it has one, and otherwise its chance of being a match."""
    if row.verdict:
        return VERDICTS[row.verdict][0]
    return "" if hide_scores else model_view(row)


def last_step(row: PairRow, weight: float) -> str:
    """What lies between the fields' evidence and the total. A safeguard only ever holds a likely pair back."""
    reasons = [reason for flag, reason in _HELD_BACK.items() if row.flags and flag in row.flags]
    if reasons and weight < 0 and row.zone is not Zone.NONLINK:
        return f"Held back for review: {', and '.join(reasons)}"
    return "The records as a whole, and other candidates"
