"""Each source with the ways to update it, over the links that the latest refresh changed."""

from collections.abc import Iterator
from functools import partial

from reviewapp.errors import Cancelled, InputError
from reviewapp.gui.desk import Desk
from reviewapp.gui.file_slot import TABLE_FILES
from reviewapp.gui.page import Page
from reviewapp.gui.pages.refresh.erase_dialog import ask_erasure
from reviewapp.gui.pages.refresh.refresh_dialog import RefreshDialog
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import Choice, ElidedLabel, button, label
from reviewapp.gui.widgets.layouts import STRETCH, row
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.gui.widgets.table import Table
from reviewapp.gui.wording import VERDICTS, chance
from reviewapp.store.sides import SideName
from reviewapp.workflow import refresh_changes
from reviewapp.workflow.export import SUFFIXES, ExportOptions, export
from reviewapp.workflow.export_options import ExportKind
from reviewapp.workflow.refresh import RefreshRequest, refresh
from reviewapp.workflow.refresh_changes import LinkChanges
from reviewapp.workflow.refresh_preview import RefreshPreview
from reviewapp.workflow.showing import is_mention, record_texts
from reviewapp.workflow.wording import counted

_ROWS_SHOWN = 500
_HEADERS = ("Change", "Cause", "Now", "First record", "Second record")


class RefreshPage(Page):
    undoes_answers = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._sides: tuple[SideName, ...] = ("left",) if desk.workspace.one_file else ("left", "right")
        self._names = {which: ElidedLabel(role="heading") for which in self._sides}
        self._sizes = {which: ElidedLabel() for which in self._sides}
        self._changes: LinkChanges | None = None
        self._generation: int | None = None
        self.notice = Banner()
        self.change = Choice("Which changes")
        self.change.on_choice(self._show_rows)
        self.table = Table("Changed links", _HEADERS)
        self.table.stretch(3, 4)
        self.table.on_activate(self._show_pair)
        self.review_button = button("Review these", self._review, "primary")
        self.export_button = button("Export…", self._export)
        self._shown_count = ElidedLabel()
        self.lay_out(
            page_heading(
                "Refresh",
                "Bring in a newer file or more records. You see what would change first, and your decisions are kept.",
                button("Erase a record…", lambda: ask_erasure(self, desk, self._side_names())),
            ),
            row(*((self._card(which), 1) for which in self._sides)),
            self.notice,
            row(
                label("Since the last refresh", "heading"),
                self.change,
                (self._shown_count, 1),
                self.export_button,
                self.review_button,
            ),
            (self.table, 1),
        )

    def refresh(self) -> None:
        workspace = self.desk.workspace
        if self._generation != workspace.generation:  # the listed record numbers are out of date
            self._generation = workspace.generation
            self._show_changes(None)
        for which in self._sides:
            side = workspace.side(which)
            self._names[which].setText(side.name)
            ids = f"ids in “{side.id_column}”" if side.id_column else "no ids, so recognised by their values"
            records = f"{counted(len(side), 'record')} · {ids}"
            self._sizes[which].setText(counted(len(side), "name") if is_mention(workspace, which) else records)
        if refresh_changes.awaits_match(workspace):
            offer = {"Match now": partial(self.desk.rescore, blocking=True)}
            self.notice.say("The records were refreshed, but have not been matched since.", "warning", offer)
            return
        self.notice.say("")
        if workspace.scoring and refresh_changes.was_refreshed(workspace):
            self.desk.run("Comparing the links", refresh_changes.link_changes, done=self._show_changes, key="changes")

    def _card(self, which: SideName) -> Card:
        if is_mention(self.desk.workspace, which):
            ways = [button("Add or erase documents", partial(self.desk.go_to, "Documents"))]
        else:
            ways = [
                button("Newer file…", partial(self._choose_files, which, add=False)),
                button("Add records…", partial(self._choose_files, which, add=True)),
                button("Read again…", partial(self._read_again, which), "quiet"),
            ]
        card = Card("", self._names[which], self._sizes[which], row(*ways, STRETCH))
        card.setAccessibleName(f"The {which} source")
        return card

    def _side_names(self) -> dict[str, SideName]:
        return {f"{self._names[which].text()} ({which})": which for which in self._sides}

    def _choose_files(self, which: SideName, add: bool) -> None:
        if paths := dialogs.ask_open_paths(
            self, "Choose the records to add" if add else "Choose the newer file", TABLE_FILES
        ):
            RefreshDialog(self, self.desk, RefreshRequest(paths, which, add), self._apply).open()

    def _read_again(self, which: SideName) -> None:
        """For a file that was saved over, or that needs other reading options."""
        if not (paths := self.desk.workspace.side(which).origin.get("paths")):
            raise InputError("These records did not come from a file.")
        RefreshDialog(self, self.desk, RefreshRequest(paths, which), self._apply).open()

    def _apply(self, request: RefreshRequest, preview: RefreshPreview) -> None:
        def failed(error: Exception) -> None:
            self.desk.reload()  # the records may have been replaced before the matching stopped
            if not isinstance(error, Cancelled):
                self.desk.jobs.failed.emit(error)

        self.desk.run(
            "Refreshing",
            refresh,
            request,
            preview,
            done=lambda result: self.desk.reload(partial(self.desk.say, result.describe())),
            failed=failed,
            blocking=True,
        )

    def _show_changes(self, changes: LinkChanges | None) -> None:
        self._changes = changes
        counts = changes.counts() if changes else {}
        options = {f"{name.title()} links ({count:,})": name for name, count in counts.items()}
        self.change.set_options({f"All changes ({sum(counts.values()):,})": None} | options, self.change.value())
        self.table.empty_text = (
            "No links have changed." if changes else "After a refresh, new, lost and changed links are listed here."
        )
        for control in (self.change, self.export_button):
            control.setEnabled(changes is not None)
        self._show_rows()

    def _chosen(self) -> LinkChanges | None:
        return self._changes and self._changes.only(self.change.value())

    def _show_rows(self) -> None:
        chosen = self._chosen()
        self.table.set_rows(self._rows(chosen) if chosen else [])
        self._shown_count.setText(
            f"The first {_ROWS_SHOWN} are listed." if chosen and chosen.table.num_rows > _ROWS_SHOWN else ""
        )
        self.review_button.setEnabled(bool(chosen and (chosen.scored >= 0).any()))

    def _rows(self, changes: LinkChanges) -> Iterator[list[str]]:
        for index, link in enumerate(changes.table[:_ROWS_SHOWN].to_pylist()):
            scored = "" if link["probability"] is None else chance(link["probability"])
            yield [
                link["change"],
                link["cause"],
                VERDICTS[link["verdict"]][0] if link["verdict"] else scored,
                f"{link['left_id']} · {self._record_text('left', changes.left[index])}",
                f"{link['right_id']} · {self._record_text('right', changes.right[index])}",
            ]

    def _record_text(self, which: SideName, number: int) -> str:
        return record_texts(self.desk.workspace, which, [number])[0] if number >= 0 else "(removed)"

    def _show_pair(self, index: int) -> None:
        chosen = self._chosen()
        if chosen and min(chosen.left[index], chosen.right[index]) >= 0:
            self.desk.show_pair(int(chosen.left[index]), int(chosen.right[index]))
        else:
            self.desk.say("One of these records has been removed.")

    def _review(self) -> None:
        if chosen := self._chosen():
            self.desk.review.follow(chosen.scored[chosen.scored >= 0])
            self.desk.go_to("Review")

    def _export(self) -> None:
        project = self.desk.workspace.path
        types = f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)})"
        if path := dialogs.ask_save_path(
            self, "Export the changed links", project.with_name(f"{project.stem}-changes.xlsx"), types
        ):
            options = ExportOptions(ExportKind.CHANGES)
            self.desk.run("Exporting", export, path, options, done=lambda _: self.desk.say(f"Wrote {path}."))
