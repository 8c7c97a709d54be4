"""The one progress-and-cancel object that every long job takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from reviewapp.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """Reports (stage, fraction of the whole job), and stops the job once `cancelled` says so."""

    report: Callable[[str, float], None] | None = None
    cancelled: Callable[[], bool] | None = None
    start: float = 0.0
    end: float = 1.0

    def step(self, stage: str, fraction: float) -> None:
        """Say that `fraction` of this part is done. Raises `Cancelled`."""
        if self.cancelled and self.cancelled():
            raise Cancelled("Cancelled.")
        if self.report:
            self.report(stage, self._overall(fraction))

    def part(self, start: float, end: float) -> "Progress":
        """The progress of a sub-job that spans these fractions of this one."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
