"""The Data page: a look at the files, the proposed comparison, and one button that accepts it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.pages.data.field_dialog import DATE_ORDERS, edit_field
from reviewapp.gui.pages.data.method import MethodEditor
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import ElidedLabel, button, label, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, clear, column, holder, row, scrolling, tabs
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.gui.widgets.table import Table
from reviewapp.matching.settings import Columns, Field, Settings
from reviewapp.store.sides import SideName
from reviewapp.tables.kinds import DateOrder
from reviewapp.tables.table import Detected
from reviewapp.workflow import scoring, settings, showing
from reviewapp.workflow.data_overview import DataOverview, data_overview
from reviewapp.workflow.glancing import PREVIEW_ROWS
from reviewapp.workflow.settings import DateQuestion
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Workspace

SETTINGS_FILES = "Settings and model (*.json)"
PURPOSE = "The columns have been paired for you. Change anything that looks wrong, or just go on."


class FileCard(Card):
    def __init__(self, which: SideName, read_again: Callable[[], object]) -> None:
        self.which = which
        self.name, self.summary = ElidedLabel(role="heading"), ElidedLabel()
        self.preview = Table(f"First records on the {which}")
        super().__init__(
            "",
            column(row((self.name, 1), button("Read again…", read_again, "quiet")), self.summary, gap=0),
            (self.preview, 1),
            margin=10,
        )

    def show_side(self, workspace: Workspace) -> None:
        side = workspace.side(self.which)
        parts = [counted(len(side), "record"), f"ids from “{side.id_column}”" if side.id_column else "rows numbered"]
        if detected := side.origin.get("detected"):
            parts.append(Detected(**detected).describe())
        self.name.setText(side.name)
        self.summary.setText(" · ".join(parts))
        self.preview.set_arrow(side.table.slice(0, PREVIEW_ROWS).select(showing.visible_columns(workspace, self.which)))


class DataPage(Page):
    undoes_answers = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.overview: DataOverview | None = None
        self._described: object = None
        self.notice = Banner("Notice")
        self.match_button = button("Find matches", self._match, "primary")
        sides: list[SideName] = ["left"] if desk.workspace.one_file else ["left", "right"]
        self.files = [FileCard(which, partial(desk.go_to, "Refresh")) for which in sides]
        self.fields = Table("Fields to compare", empty="Looking at the columns…")
        self.fields.on_activate(self._edit_field)
        self.findings = column(paragraph("Checking the values…"), STRETCH, gap=6)
        self.method = MethodEditor(desk.workspace, self._change)
        self._editing = holder(
            row(
                button("Change…", lambda: self._edit_field(max(self.fields.currentRow(), 0))),
                button("Add…", lambda: self._edit_field(None)),
                button("Do not compare", self._remove_field),
                STRETCH,
                button("Pair automatically", partial(self._set_fields, None), "quiet"),
            )
        )
        fields = Card("Fields to compare", (self.fields, 1), self._editing, margin=10)
        findings = Card("Worth knowing", (scrolling(holder(self.findings), focusable=True), 1), margin=10)
        overview = column(
            (row((fields, 3), (findings, 2), gap=10), 3), (row(*((card, 1) for card in self.files), gap=10), 2), gap=10
        )
        buttons = [
            button("Load settings…", self._load, "quiet"),
            button("Save settings and model…", self._save, "quiet"),
        ]
        self.lay_out(
            page_heading("Data", PURPOSE, *buttons, self.match_button),
            self.notice,
            (tabs({"Fields": overview, "Method and rules": column(self.method)}), 1),
        )
        self.setFocusProxy(self.match_button)

    def refresh(self) -> None:
        workspace = self.desk.workspace
        state = (
            workspace.generation,
            workspace.settings.fields,
            showing.visible_columns(workspace, "left"),
            showing.visible_columns(workspace, "right"),
        )
        if state != self._described:
            self._described = state
            self._editing.setEnabled(False)
            for card in self.files:
                card.show_side(workspace)
            self.desk.run(
                "Looking at the data",
                data_overview,
                done=self._show_overview,
                failed=self._not_described,
                key="overview",
            )
        self.match_button.setText("Match again" if workspace.scoring else "Find matches")
        self.method.show_settings(self.overview.fields if self.overview else ())
        self._show_notice()

    def _not_described(self, error: Exception) -> None:
        self._described = None
        self.desk.jobs.failed.emit(error)

    def _show_overview(self, overview: DataOverview) -> None:
        workspace, self.overview = self.desk.workspace, overview
        sides = [card.which for card in self.files]
        self.fields.empty_text = "No columns could be paired. Add a field to compare."
        self.fields.set_rows(
            (
                [*(_columns_text(getattr(field, which)) for which in sides), field.kind, _overrides(field)]
                for field in overview.fields
            ),
            [*(f"In {workspace.side(which).name}" for which in sides), "Kind", "Compared"],
        )
        self._editing.setEnabled(True)
        clear(self.findings)
        for which in sides:
            self.findings.addWidget(label(workspace.side(which).name, "strong", wrap=True))
            for text in overview.findings[which] or ["Nothing unusual was found."]:
                self.findings.addWidget(paragraph(text))
        self.findings.addStretch()
        self.refresh()

    def _show_notice(self) -> None:
        workspace = self.desk.workspace
        questions = self.overview.date_questions if self.overview and self._editing.isEnabled() else ()
        self.match_button.setEnabled(not questions)
        if questions:
            offers = {
                text: partial(self._set_date_order, questions[0], order)
                for text, order in DATE_ORDERS.items()
                if order in questions[0].orders
            }
            self.notice.say(f"{questions[0]} Which is it?", "warning", offers)
        elif workspace.scoring and scoring.needs_match(workspace):
            self.notice.say("The settings or the records have changed. Match again to use them; your answers are kept.")
        else:
            self.notice.say("")

    def _match(self) -> None:
        self.desk.rescore(partial(self.desk.go_to, "Review"), blocking=True)

    def _change(self, changed: Settings) -> None:
        settings.change_settings(self.desk.workspace, changed)
        self.desk.changed.emit()

    def _set_fields(self, fields: tuple[Field, ...] | None) -> None:
        self._change(replace(self.desk.workspace.settings, fields=fields))

    def _edit_field(self, place: int | None) -> None:
        assert self.overview is not None
        fields = self.overview.fields
        at = len(fields) if place is None else place

        def use(field: Field) -> None:
            self._set_fields((*fields[:at], field, *fields[at + 1 :]))

        edit_field(self, self.desk.workspace, next(iter(fields[at:]), None), self.overview.metrics, use)

    def _remove_field(self) -> None:
        assert self.overview is not None
        self._set_fields(self.fields.without_selected(self.overview.fields))

    def _set_date_order(self, question: DateQuestion, order: DateOrder) -> None:
        settings.set_date_order(self.desk.workspace, order, question)
        self.desk.changed.emit()

    def _load(self) -> None:
        if path := dialogs.ask_open_path(self, "Load settings", SETTINGS_FILES):
            settings.use_setup(self.desk.workspace, settings.read_setup(path))
            self.desk.say(f"Loaded {path.name}.")
            self.desk.changed.emit()

    def _save(self) -> None:
        suggestion = self.desk.workspace.path.with_suffix(".json")
        if path := dialogs.ask_save_path(self, "Save the settings and the model", suggestion, SETTINGS_FILES):
            self.desk.run("Saving", settings.save_setup, path, done=lambda _: self.desk.say(f"Saved {path.name}."))


def _columns_text(columns: Columns) -> str:
    return " + ".join(columns.names) + "".join(f", or {alias}" for alias in columns.aliases)


def _overrides(field: Field) -> str:
    orders = {columns.date_order for columns in (field.left, field.right)}
    parts = [field.metric, *(text.lower() for text, order in DATE_ORDERS.items() if order in orders)]
    if field.placeholders is not None:
        parts.append(f"missing: {'; '.join(field.placeholders) or 'only blanks'}")
    return ", ".join(filter(None, parts)) or "automatically"
