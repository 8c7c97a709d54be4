"""The one progress-and-cancel object that every long job takes."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from reviewapp.errors import Cancelled

_SECONDS_BETWEEN_STEPS = 0.1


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

    def wait_for[T](self, stage: str, work: Callable[[], T], usual_seconds: float) -> T:
        """All of this part, for work that a library does in one call. The fraction is a guess from the time taken.

        If cancelled, the work is left to finish unheeded on its thread, so it must change nothing.
        """
        self.step(stage, 0)
        if not (self.report or self.cancelled):
            return work()
        pool, started = ThreadPoolExecutor(1), time.monotonic()
        result = pool.submit(work)
        pool.shutdown(wait=False)
        while not wait([result], _SECONDS_BETWEEN_STEPS).done:
            taken = time.monotonic() - started
            self.step(stage, taken / (taken + usual_seconds / 2))
        return result.result()

    def part(self, start: float, end: float) -> Progress:
        """The progress of a sub-job that spans these fractions of this one."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
