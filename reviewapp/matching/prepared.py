"""Both sides, cleaned and ready to compare."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import SettingsError
from reviewapp.matching.arrays import in_parallel, run_starts
from reviewapp.matching.comparing.pairs import Comparisons
from reviewapp.matching.idle_fields import idle_fields
from reviewapp.matching.model_codes import ModelCodes
from reviewapp.matching.record_text import RecordText
from reviewapp.matching.results import Records
from reviewapp.matching.roles import Roles, with_match_rate
from reviewapp.matching.settings import Field
from reviewapp.matching.values import Sides, Values, field_values
from reviewapp.progress import Progress
from reviewapp.tables.kinds import Kind

_FEW_RECORDS = 20_000
_MANY_FIELDS = 6
_FULLNESS = 3
_STAGE = "Cleaning the values"


class Prepared:
    """Records are renumbered in the order of their content, so that the order of a file's rows changes nothing."""

    def __init__(self, sources: Sequence[Records], fields: Sequence[Field], progress: Progress) -> None:
        self.sources = sources
        self.sides = Sides(len(sources[0]), len(sources[1]) if len(sources) > 1 else 0)
        sort = partial(in_parallel, _content_order, sources)
        orders = progress.part(0, 0.25).wait_for(_STAGE, sort, self.sides.records / 2e6)
        self.outer = np.concatenate(orders).astype(np.int32)  # each record's number on its own side
        self._inner = [
            np.argsort(order).astype(np.int32) + start
            for order, start in zip(orders, (0, self.sides.left), strict=False)
        ]
        self.values = with_match_rate(in_parallel(self.values_of, fields, progress.part(0.25, 0.8), _STAGE))
        self.comparisons = Comparisons(self.values, not self.sides.right, progress.part(0.8, 1))
        self.roles = Roles.of(self.values)
        self.idle = idle_fields(self.comparisons, self.roles, self.sides)
        if self.idle:
            self.values = [each.emptied() if i in self.idle else each for i, each in enumerate(self.values)]
            self.comparisons = Comparisons(self.values, not self.sides.right, progress.part(1, 1))
            self.roles = Roles.of(self.values)

    @property
    def is_text(self) -> bool:
        """Fellegi-Sunter needs two telling fields to learn from. With fewer, records are compared as text."""
        return self.roles.structured < 2

    @cached_property
    def text(self) -> RecordText | None:
        """Absent where exact keys find the partners anyway, or the table is too large for what it would add."""
        small = self.sides.records < _FEW_RECORDS and self.roles.structured < _MANY_FIELDS
        return RecordText(self.values, self.sides) if self.is_text or small else None

    @cached_property
    def mass(self) -> np.ndarray:
        """(records,): 1 for the fullest, and far less for one that lacks telling fields."""
        information = sum((each.codes[0] >= 0) * -np.log(each.chance) for each in self.values)
        return np.maximum(information / max(np.max(information), 1e-9), 0.1) ** _FULLNESS

    @cached_property
    def model_codes(self) -> ModelCodes | None:
        """Of one file whose records go by a title."""
        titles = [self.values[i].field for i in self.roles.naming[:1] if self.values[i].kind is Kind.TEXT]
        return ModelCodes(titles[0], self.sources[0], self._inner) if titles and not self.sides.right else None

    def values_of(self, field: Field) -> Values:
        for source, columns in zip(self.sources, (field.left, field.right), strict=False):
            for name in {*columns.names, *columns.aliases} - {*source.table.column_names}:
                raise SettingsError(f"The settings use the column {name!r}, which the table does not have.")
        return field_values(field, self.sources, self._inner)

    def inner(self, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The matcher's (first, second) for pairs of the caller's record numbers."""
        first, second = self._inner[0][left], self._inner[-1][right]
        return np.minimum(first, second), np.maximum(first, second)


def _content_order(source: Records) -> np.ndarray:
    rows = pc.binary_join_element_wise(*(column.cast(pa.string()) for column in source.table.columns), "\t")
    order = pc.sort_indices(rows).to_numpy().astype(np.int64)
    if source.owner is None:
        return order
    owners = source.owner[order]
    by_owner = np.argsort(owners, kind="stable")
    return owners[np.sort(by_owner[run_starts(owners[by_owner])])]
