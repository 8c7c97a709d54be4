"""The job behind the start page. It runs in the worker process, and so imports no Qt."""

from collections.abc import Sequence
from pathlib import Path

from reviewapp.progress import Progress
from reviewapp.text.reading import list_files
from reviewapp.workflow import creating, scoring
from reviewapp.workflow.creating import Source
from reviewapp.workflow.documents_source import DocumentSource
lazy from reviewapp.workflow import documents_creating

_LISTED = 30


def create(path: Path, sources: Sequence[Source], documents: DocumentSource | None, progress: Progress) -> Path:
    """`documents` take the first source's place. They leave nothing to settle before matching, so that follows."""
    left, *right = sources
    if documents is None:
        creating.create(path, left, next(iter(right), None), progress).close()
        return path
    workspace = documents_creating.create(path, documents, next(iter(right), None), progress.part(0, 0.5))
    with workspace, creating.removed_on_failure(workspace):
        scoring.match(workspace, progress.part(0.5, 1))
    return path


def list_documents(paths: Sequence[Path]) -> tuple[int, list[str]]:
    """How many files there are, and the first of their names."""
    files = list_files(paths)
    return len(files), [name for _, name, _ in files[:_LISTED]]
