"""The start page's first slot, which takes documents as well as tables."""

from pathlib import Path

from reviewapp.gui import new_project
from reviewapp.gui.file_slot import FileSlot
from reviewapp.gui.jobs import Jobs
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import Choice
from reviewapp.gui.widgets.layouts import row
from reviewapp.tables.reading import SUFFIXES as TABLE_SUFFIXES
from reviewapp.tables.reading import ReadOptions
from reviewapp.tables.strings import flat, lengths
from reviewapp.text.reading import SUFFIXES
from reviewapp.workflow.documents_source import DocumentSource
from reviewapp.workflow.glancing import Glance
from reviewapp.workflow.wording import counted

_TRAINED, _TRANSFORMER_IN = "", "transformer:"  # each is followed by a path
_FINDERS = {
    "English names": "english",
    "Names by simple rules": "rules",
    "Names by a trained model…": _TRAINED,
    "English names by a transformer (downloads it)": "transformer",
    "Names by a transformer in a folder…": _TRANSFORMER_IN,
}
_TEXT_HEADERS = ("text", "body", "content", "article")
_TEXT_LENGTH = 200


def split_documents(paths: list[Path]) -> tuple[list[Path], list[Path]]:
    """(documents, tables). One or two files that could be either, such as .txt, are taken for tables."""
    documents = [path for path in paths if path.is_dir() or path.suffix.lower() in SUFFIXES]
    if len(documents) < 3 and all(path.suffix.lower() in TABLE_SUFFIXES for path in documents):
        return [], paths
    return documents, [path for path in paths if path not in documents]


class FirstSlot(FileSlot):
    def __init__(self, jobs: Jobs) -> None:
        self.holds_files = False  # documents, and not a table
        self._model = ""
        self.text_column = Choice("What the first file holds")
        self.finder = Choice("How to find the names", _FINDERS)
        hint = "Drop a CSV, Excel or other table, or a folder of documents, on this window."
        super().__init__(jobs, "First file", hint, {"Documents…": self._ask_folder})
        self._chosen.addLayout(row((self.text_column, 1), (self.finder, 1)))
        self.text_column.on_choice(self._show_choices)
        self.finder.on_choice(self._ask_model)

    @property
    def has_documents(self) -> bool:
        return self.holds_files or self.text_column.value() is not None

    @property
    def is_ready(self) -> bool:
        return self.holds_files or super().is_ready

    def documents(self) -> DocumentSource:
        tagger = self.finder.value() + self._model
        return DocumentSource(self.paths, self.text_column.value(), self.id_column.value(), tagger=tagger)

    def choose(self, paths: list[Path], options: ReadOptions | None = None) -> None:
        self.holds_files = False
        super().choose(paths, options)

    def choose_documents(self, paths: list[Path]) -> None:
        self.paths, self.holds_files = paths, True
        self._name.setText(" + ".join(path.name for path in paths[:5]) + " …" * (len(paths) > 5))
        self._show(None, "Documents")
        self._jobs.submit(
            "Reading",
            new_project.list_documents,
            paths,
            key=self._title,
            done=self._show_files,
            failed=self._show_problem,
        )

    def _show_files(self, listing: tuple[int, list[str]]) -> None:
        if self.holds_files:
            self._summary.setText(f"Documents: {counted(listing[0], 'file')}")
            self.preview.set_rows(([name] for name in listing[1]), ["File"])

    def _show_glance(self, seen: Glance) -> None:
        if not self.holds_files:
            super()._show_glance(seen)

    def _show(self, seen: Glance | None, summary: str) -> None:
        columns = {f"Holds texts in “{name}”": name for name in seen.preview.column_names} if seen else {}
        self.text_column.set_options({"Holds records": None} | columns, seen and _text_column(seen))
        super()._show(seen, summary)
        self._show_choices()

    def _show_choices(self) -> None:
        self.table_choices.setHidden(self.holds_files)
        self.text_column.setHidden(self.holds_files)
        self.finder.setHidden(not self.has_documents)
        self.changed.emit()

    def _ask_folder(self) -> None:
        if folder := dialogs.ask_folder(self, "Choose a folder of documents"):
            self.choose_documents([folder])

    def _ask_model(self) -> None:
        self._model = ""
        if self.finder.value() == _TRAINED:
            model = dialogs.ask_open_path(self, "Choose a model made by “reviewapp text train”")
        elif self.finder.value() == _TRANSFORMER_IN:
            model = dialogs.ask_folder(self, "Choose the transformer's folder")
        else:
            return
        if model:
            self._model = str(model)
        else:
            self.finder.setCurrentIndex(0)


def _text_column(seen: Glance) -> str | None:
    """A proposal. A table of records may have long values too, but not under these headers."""
    named = (name for name in seen.preview.column_names if name.casefold() in _TEXT_HEADERS)
    return next((name for name in named if lengths(flat(seen.preview[name])).mean() > _TEXT_LENGTH), None)
