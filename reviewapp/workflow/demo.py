"""The sample project, kept with the user's application data so that answers given in it last."""

from pathlib import Path

from platformdirs import user_data_path

from reviewapp.errors import ProjectError
from reviewapp.progress import SILENT, Progress
from reviewapp.workflow.creating import Source, create, removed_on_failure
from reviewapp.workflow.sample import ID_COLUMN, make_sample
from reviewapp.workflow.scoring import match


def sample_project(progress: Progress = SILENT, fresh: bool = False) -> Path:
    """The path of the matched sample, which is made on first use. `fresh` discards the answers given so far."""
    path = user_data_path("reviewapp", appauthor=False) / "sample" / "Sample.review"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if fresh:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise ProjectError(f"The sample cannot be made in {path.parent}: {error.strerror}.") from error
    if not path.exists():
        left, right = (Source(each, ID_COLUMN) for each in make_sample().write(path.parent))
        with create(path, left, right, progress.part(0, 0.1)) as workspace, removed_on_failure(workspace):
            match(workspace, progress.part(0.1, 1))
    return path
