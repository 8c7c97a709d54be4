"""The usual abbreviations of countries, states and provinces: "U.S. forces", "Birmingham, Ala."."""

import re
from functools import cache

import pyarrow as pa

from reviewapp.tables import vocabulary

_AFTER_COMMA = "~"


def spelt_out(name: str) -> str:
    """The name with its abbreviations in full. The last full stop may be missing, as a sentence's end takes it."""
    pattern, meanings = _abbreviations()
    # Initials are a person's more often than a state's: "N.C. Wyeth".
    if re.match(r"(?!U\.)([A-Z]\.){2} \w+$", name):
        return name
    written = name + "." if name + "." in meanings and "." in name else name
    return pattern.sub(lambda found: meanings[found[0]], written)


def annotated(texts: pa.Array) -> pa.Array:
    """Each abbreviation stays, since the table may use it too, and is followed by what it stands for."""
    pattern, meanings = _abbreviations()
    return pa.array(
        [pattern.sub(lambda found: f"{found[0]} {meanings[found[0]]}", text) for text in texts.to_pylist()], pa.string()
    )


@cache
def _abbreviations() -> tuple[re.Pattern[str], dict[str, str]]:
    meanings: dict[str, str] = {}
    anywhere: list[str] = []
    after_comma: list[str] = []
    for name, listed in vocabulary.groups("place-abbreviations").items():
        for each in listed:
            written = each.removeprefix(_AFTER_COMMA)
            meanings[written] = f"{meanings.get(written, '')} {name}".strip()
            (anywhere if written == each else after_comma).append(written)
    first, second = ("|".join(map(re.escape, sorted(each, key=len, reverse=True))) for each in (anywhere, after_comma))
    return re.compile(rf"(?=[A-Z])(?<![\w.])(?:{first}|(?<=, )(?:{second}))(?!\w)"), meanings
