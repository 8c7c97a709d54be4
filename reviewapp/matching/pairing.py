"""Propose the fields: which columns of the two tables hold the same thing, and of what kind."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa

from reviewapp.matching.anchors import agreement_on_anchors, identifies
from reviewapp.matching.settings import Field
from reviewapp.matching.sources import Source, find_sources, with_alias
from reviewapp.matching.split_columns import completed
from reviewapp.matching.unlisted_names import kinds_by_shape
from reviewapp.tables.findings import Use
from reviewapp.tables.headers import header_likeness, is_understood
from reviewapp.tables.inference import infer_kind
from reviewapp.tables.kinds import PERSONAL_KINDS, Kind
from reviewapp.tables.likeness import likeness
from reviewapp.tables.profile import Content

_LEAST_SCORE = 0.55
_ALIAS_SCORE = 1.2  # out of reach without agreement on anchors
_NUMERIC_KINDS = {Kind.CODE, Kind.CATEGORY, Kind.NUMBER}  # a column of whole numbers could be any of them

Pair = tuple[Source, Source]


def pair_columns(left: pa.Table, right: pa.Table | None = None) -> tuple[Field, ...]:
    """The fields worth comparing, in the order of the left table's columns, whatever the order of the rows."""
    sources = find_sources(left)
    if right is None:
        pairs = [(source, source) for source in sources if not source.content.is_numbering]
    else:
        pairs = _pair(sources, find_sources(right), right)
        pairs = [pair for pair in pairs if not _counts_rows(pair, pairs, right)]
        pairs.sort(key=lambda pair: min(map(left.column_names.index, pair[0].columns.names)))
    # Constants tell nobody apart, but a few identical rows have nothing else.
    pairs = [pair for pair in pairs if not _is_constant(pair)] or pairs
    kinds = kinds_by_shape([replace(pair[0], kind=_kind(*pair)) for pair in pairs], left)
    return tuple(
        Field(one.name, kind, one.columns, other.columns) for (one, other), kind in zip(pairs, kinds, strict=True)
    )


def column_uses(fields: Sequence[Field], side: Literal["left", "right"]) -> dict[str, Use]:
    """How `fields` read the columns of one table, for `tables.findings`."""
    uses: dict[str, Use] = {}
    for field in fields:
        columns = field.left if side == "left" else field.right
        whole = columns.names if len(columns.names) == 1 else ()  # a day or a house number alone is not of the kind
        uses |= dict.fromkeys((*whole, *columns.aliases), Use(field.kind, columns.date_order, field.placeholders))
    return uses


def _pair(left: list[Source], right: list[Source], right_table: pa.Table) -> list[Pair]:
    """Take the best-scoring pairs first. As one is taken, a whole value claims its other parts."""
    if len(left) * len(right) <= 1:
        return list(zip(left, right, strict=False))
    scores = np.array([[_score(one, other) for other in right] for one in left])
    if not _is_clear(scores):
        scores += agreement_on_anchors(left, right, right_table, scores)
    free_left, free_right = dict(enumerate(left)), dict(enumerate(right))
    pairs: dict[tuple[int, int], Pair] = {}
    for row, column in _by_merit(left, right, scores):
        if row in free_left and column in free_right:
            one, other = free_left.pop(row), free_right.pop(column)
            one = completed(one, other, free_left, scores[:, list(free_right)].max(1, initial=0))
            other = completed(other, one, free_right, scores[list(free_left)].max(0, initial=0))
            pairs[row, column] = one, other
    return [
        (_with_spare(one, free_left, scores[:, column]), _with_spare(other, free_right, scores[row]))
        for (row, column), (one, other) in pairs.items()
    ]


def _score(left: Source, right: Source) -> float:
    kinds = {left.kind, right.kind}
    same_kind = len(kinds) == 1 or (Kind.NAME in kinds and kinds <= PERSONAL_KINDS)
    telling = same_kind and not kinds & {Kind.TEXT, Kind.CODE, Kind.CATEGORY}
    unlike = not same_kind and not kinds & {Kind.TEXT, Kind.LONG_TEXT} and not kinds <= _NUMERIC_KINDS
    score = likeness(left.signature, right.signature) + 0.15 * telling - 0.15 * unlike
    score += _LEAST_SCORE * header_likeness(left.meaning, right.meaning)  # the same meaning is enough alone
    # Even a header like "V3" pairs with its namesake, when neither has a better offer.
    namesakes = left.name == right.name and (bool(left.meaning) or same_kind)
    return max(score, _LEAST_SCORE) + 0.02 if namesakes else score


def _is_clear(scores: np.ndarray) -> bool:
    """Whether every source has one partner that header and content agree on."""
    good = scores >= 1.0
    return bool((good.sum(0) == 1).all() and (good.sum(1) == 1).all())


def _by_merit(left: list[Source], right: list[Source], scores: np.ndarray) -> list[tuple[int, int]]:
    """The acceptable pairs, best first. A surname goes before a maiden name, which is as alike but mostly blank."""
    merit = scores * np.minimum.outer([each.filled for each in left], [each.filled for each in right]) ** 0.25
    acceptable = [(int(row), int(column)) for row, column in np.argwhere(scores >= _LEAST_SCORE)]
    named = {pair for pair in acceptable if left[pair[0]].meaning and left[pair[0]].meaning == right[pair[1]].meaning}
    return sorted(acceptable, key=lambda pair: -(scores if pair in named else merit)[pair])


def _with_spare(main: Source, free: dict[int, Source], scores: np.ndarray) -> Source:
    """Make aliases of the `free` columns that would have paired well with the partner of `main`, and remove them."""
    for index, spare in list(free.items()):
        least = _LEAST_SCORE if "other" in spare.meaning else _ALIAS_SCORE
        # A header that is understood, and does not say "previous" or the like, names something of its own.
        unnamed = "other" in spare.meaning or not is_understood(spare.meaning)
        if unnamed and scores[index] >= least and spare.kind is main.kind and len(spare.columns.names) == 1:
            main = with_alias(main, free.pop(index))
    return main


def _counts_rows(pair: Pair, pairs: list[Pair], right_table: pa.Table) -> bool:
    """Consecutive numbers are evidence only where records that share one are seen to be alike in other ways."""
    if not any(source.content.is_numbering for source in pair):
        return False
    if all(source.content is Content.ROW_NUMBER for source in pair):
        return True
    others = [other for other in pairs if other is not pair and not other[0].content.is_numbering]
    return not identifies(pair, others, right_table)


def _is_constant(pair: Pair) -> bool:
    return all(source.content is Content.CONSTANT for source in pair)


def _kind(left: Source, right: Source) -> Kind:
    if left.kind is right.kind:
        return left.kind
    kinds = {left.kind, right.kind}
    if Kind.NAME in kinds and kinds <= PERSONAL_KINDS:
        parts = [each for each in (left, right) if each.kind is not Kind.NAME]
        return parts[0].kind if max(left.signature.mean_words, right.signature.mean_words) < 1.7 else Kind.NAME
    if len(specific := kinds - {Kind.TEXT}) == 1 and specific <= {*PERSONAL_KINDS, Kind.ORGANISATION, Kind.ADDRESS}:
        return specific.pop()
    return infer_kind(pa.concat_arrays([left.values, right.values]), left.meaning | right.meaning)
