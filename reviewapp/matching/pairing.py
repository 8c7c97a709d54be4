"""Propose the fields: which columns of the two tables hold the same thing, and of what kind."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.anchors import agreement_on_anchors, identifies
from reviewapp.matching.settings import Field
from reviewapp.matching.sources import Source, find_sources, joined
from reviewapp.tables.cleaning import clean
from reviewapp.tables.findings import Use
from reviewapp.tables.headers import NAME_PARTS, RELATIVES, header_likeness
from reviewapp.tables.inference import infer_kind
from reviewapp.tables.kinds import Kind
from reviewapp.tables.likeness import likeness
from reviewapp.tables.profile import Content
from reviewapp.tables.strings import Words, among

_LEAST_SCORE = 0.55
_HEADER_WEIGHT = 0.55
_LEAST_GAIN = 0.02
_PERSONAL = (Kind.GIVEN_NAME, Kind.SURNAME, Kind.NAME)
_NUMBERED = (Content.ROW_NUMBER, Content.SERIAL)

Pair = tuple[Source, Source]


def pair_columns(left: pa.Table, right: pa.Table | None = None) -> tuple[Field, ...]:
    """The fields worth comparing, in the order of the left table's columns, whatever the order of the rows."""
    sources = find_sources(left)
    if right is None:
        pairs = [(source, source) for source in sources if source.content not in _NUMBERED]
    else:
        pairs = _pair(sources, find_sources(right), right)
        pairs = [pair for pair in pairs if not _counts_rows(pair, pairs, right)]
        pairs.sort(key=lambda pair: min(map(left.column_names.index, pair[0].columns.names)))
    # Constants tell nobody apart, but a few identical rows have nothing else.
    pairs = [pair for pair in pairs if not _is_constant(pair)] or pairs
    return tuple(Field(pair[0].name, _kind(*pair), pair[0].columns, pair[1].columns) for pair in pairs)


def column_uses(fields: Sequence[Field], side: Literal["left", "right"]) -> dict[str, Use]:
    """How `fields` read the columns of one table, for `tables.findings`."""
    uses = {}
    for field in fields:
        columns = field.left if side == "left" else field.right
        whole = columns.names if len(columns.names) == 1 else ()  # a day or a house number alone is not of the kind
        uses |= dict.fromkeys((*whole, *columns.aliases), Use(field.kind, columns.date_order, field.placeholders))
    return uses


def _pair(left: list[Source], right: list[Source], right_table: pa.Table) -> list[Pair]:
    """Take the best-scoring pairs first. As one is taken, a whole value claims its other parts."""
    scores = np.array([[_score(one, other) for other in right] for one in left]).reshape(len(left), len(right))
    if [(each.name, each.meaning) for each in left] != [(each.name, each.meaning or None) for each in right]:
        scores += agreement_on_anchors(left, right, right_table, scores)
    free = dict(enumerate(left)), dict(enumerate(right))
    pairs = []
    for position in np.argsort(-scores, axis=None, kind="stable"):
        row, column = divmod(int(position), len(right))
        if scores[row, column] >= _LEAST_SCORE and row in free[0] and column in free[1]:
            one, other = free[0].pop(row), free[1].pop(column)
            rivals = scores[:, list(free[1])].max(1, initial=0), scores[list(free[0])].max(0, initial=0)
            one = _completed(one, other, free[0], rivals[0])
            pairs.append((one, _completed(other, one, free[1], rivals[1])))
    return pairs


def _score(left: Source, right: Source) -> float:
    header = header_likeness(left.meaning, right.meaning)
    content = likeness(left.signature, right.signature)
    same_kind = left.kind is right.kind or (
        Kind.NAME in (left.kind, right.kind) and {left.kind, right.kind} <= {*_PERSONAL}
    )
    telling = same_kind and left.kind not in (Kind.TEXT, Kind.CODE, Kind.CATEGORY)
    return content + _HEADER_WEIGHT * header + 0.15 * telling + 0.01 * (left.name == right.name)


def _completed(part: Source, whole: Source, free: dict[int, Source], rivals: np.ndarray) -> Source:
    """Join to `part` the `free` columns of its table that the other table keeps inside `whole`, and remove them.

    `rivals` is each free column's best score with a column that is still unpaired.
    """
    if part.kind in (Kind.DATE, Kind.NUMBER, Kind.LONG_TEXT) or whole.kind in (Kind.DATE, Kind.NUMBER, Kind.LONG_TEXT):
        return part
    parts, current = [part], part
    offered = [index for index in free if rivals[index] < 0.8 and free[index].content not in _NUMBERED]
    while offered and whole.signature.mean_words > current.signature.mean_words + 0.3:
        trials = {index: joined([*parts, free[index]], whole.meaning, whole.kind) for index in offered}
        gains = {
            index: likeness(trial.signature, whole.signature) + _belongs(free[index], part, whole)
            for index, trial in trials.items()
        }
        best = max(gains, key=lambda index: gains[index])
        if gains[best] < likeness(current.signature, whole.signature) + _LEAST_GAIN:
            break
        current = trials[best]
        parts.append(free.pop(best))
        offered.remove(best)
    if len(parts) == 1:
        return part
    return joined(sorted(parts, key=lambda each: _position(each, whole)), whole.meaning, whole.kind)


def _belongs(column: Source, part: Source, whole: Source) -> float:
    """What the headers add to the case for joining `column` to `part`; a small table's values say too little."""
    if column.meaning & RELATIVES != part.meaning & RELATIVES:
        return -1.0
    is_name = part.meaning & NAME_PARTS and not whole.meaning & NAME_PARTS and column.meaning & {"given", "surname"}
    is_address = whole.kind is Kind.ADDRESS and column.meaning & {"house", "street"}
    return 0.2 if is_name or is_address else 0.0


def _position(part: Source, whole: Source) -> float:
    """Where in the whole values the words of `part` stand, from 0 at the start to 1 at the end."""
    words = Words.split(clean(whole.values, Kind.TEXT))
    found = among(words.text, pc.unique(Words.split(clean(part.values, Kind.TEXT)).text).to_pylist())
    place = (np.arange(len(words.owner)) - np.searchsorted(words.owner, words.owner) + 0.5) / words.counts[words.owner]
    return float(place[found].mean()) if found.any() else 0.5


def _counts_rows(pair: Pair, pairs: list[Pair], right_table: pa.Table) -> bool:
    """Consecutive numbers are evidence only where records that share one are seen to be alike in other ways."""
    if not any(source.content in _NUMBERED or "row" in source.meaning for source in pair):
        return False
    if all(source.content is Content.ROW_NUMBER or "row" in source.meaning for source in pair):
        return True
    return not identifies(pair, [other for other in pairs if other is not pair], right_table)


def _is_constant(pair: Pair) -> bool:
    return all(source.content is Content.CONSTANT for source in pair)


def _kind(left: Source, right: Source) -> Kind:
    if left.kind is right.kind:
        return left.kind
    kinds = {left.kind, right.kind}
    if Kind.NAME in kinds and kinds <= {*_PERSONAL}:
        parts = [each for each in (left, right) if each.kind is not Kind.NAME]
        return parts[0].kind if max(left.signature.mean_words, right.signature.mean_words) < 1.7 else Kind.NAME
    if len(specific := kinds - {Kind.TEXT}) == 1 and specific <= {*_PERSONAL, Kind.ORGANISATION, Kind.ADDRESS}:
        return specific.pop()
    return infer_kind(pa.concat_arrays([left.values, right.values]), left.meaning | right.meaning)
