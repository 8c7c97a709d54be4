"""The job behind the start page. It runs in the worker process, and so imports no Qt."""

from collections.abc import Sequence
from pathlib import Path

from reviewapp.progress import Progress
from reviewapp.workflow import creating
from reviewapp.workflow.creating import Source


def create(path: Path, sources: Sequence[Source], progress: Progress) -> Path:
    left, *right = sources
    creating.create(path, left, next(iter(right), None), progress).close()
    return path
