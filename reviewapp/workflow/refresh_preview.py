"""What a refresh would do, in figures and in words."""

from dataclasses import dataclass

from reviewapp.tables.table import Detected
from reviewapp.workflow.refresh_columns import ColumnChanges

# Sources seldom lose or alter this much between one version and the next.
_SUSPECT_REMOVED_SHARE = 0.1
_SUSPECT_CHANGED_SHARE = 0.5


@dataclass(frozen=True)
class RefreshPreview:
    source: str  # the name of the side as it is
    file: str  # the name of what was read
    detected: Detected
    guessed_encodings: tuple[str, ...]  # notices, with values as they were read
    has_ids: bool
    unchanged: int
    changed: int
    added: int
    removed: int
    reused_ids: int
    reused_examples: tuple[str, ...]
    new_ids: int  # records that were recognised by their values, under another id
    repeated: int  # added rows that equal a record already there
    cut_off: int  # how many records in a row, at the end of the older version, are removed
    columns: ColumnChanges
    decisions_kept: int  # standing verdicts on records that stay as they are
    decisions_flagged: int  # on a changed record
    decisions_set_aside: int  # on a removed record: they stay in the log, and no longer count

    @property
    def warnings(self) -> list[str]:
        """Signs of a wrong or damaged file. A refresh with any of them must be accepted first."""
        before = self.unchanged + self.changed + self.removed
        warnings = []
        if self.removed == before:
            warnings.append(f"None of the {before:,} records is in {self.file}. It may be the wrong file or side.")
        elif self.removed > _SUSPECT_REMOVED_SHARE * before or self.cut_off > max(self.removed / 2, 1):
            which = f"The last {self.cut_off:,}" if self.cut_off > self.removed / 2 else f"{self.removed:,}"
            warnings.append(f"{which} of the {before:,} records would be removed. {self.file} may be truncated.")
        if self.reused_ids:
            warnings.append(
                f"Ids reused for other records: {self.reused_ids:,}, such as {', '.join(self.reused_examples)}. "
                "Decisions stay with the records, and do not follow those ids."
            )
        if self.changed > _SUSPECT_CHANGED_SHARE * before:
            warnings.append(f"{self.changed:,} of the {before:,} records have changed. Check how the file was read.")
        if self.repeated:
            warnings.append(
                f"Rows equal to a record that is already there: {self.repeated:,}. They would be added again."
            )
        warnings += [
            f"The column “{name}” seems to be renamed “{theirs}”. The project keeps the name “{name}”."
            for name, theirs in self.columns.renamed
        ]
        return warnings + [f"The column “{name}” is missing, and would be blank." for name in self.columns.missing]

    @property
    def notes(self) -> list[str]:
        notes = [*self.detected.notes, *(f"The column “{name}” is new." for name in self.columns.added)]
        if self.new_ids:
            notes.append(f"Records that have another id now, and were recognised by their values: {self.new_ids:,}.")
        if self.removed and self.added and not self.has_ids:
            notes.append("Without an id column, a row that was edited counts as one removed and one added.")
        return notes

    @property
    def decisions(self) -> str:
        return (
            f"Decisions: {self.decisions_kept:,} kept, {self.decisions_flagged:,} kept and flagged as changed, "
            f"{self.decisions_set_aside:,} set aside with removed records."
        )

    def describe(self) -> str:
        lines = [
            f"Read {self.file} as {self.detected.describe()}.",
            *self.guessed_encodings,
            f"Records of {self.source}: {self.unchanged:,} unchanged, {self.changed:,} changed, "
            f"{self.added:,} added, {self.removed:,} removed.",
            self.decisions,
        ]
        return "\n".join(lines + self.notes + [f"Warning: {warning}" for warning in self.warnings])
