"""The Report page."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.pages.team_dialogs import ColumnPicker
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import button, label, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, row
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.workflow import audit_running
from reviewapp.workflow.report import write_report
from reviewapp.workflow.report_subgroups import SMALLEST_COUNT, usual_subgroups

_CONTENTS = (
    "The sources and their quality",
    "The method and settings",
    "The weights and thresholds",
    "Counts by zone, and by how they were decided",
    "Audited error rates",
    "Reviewer agreement",
    "Link rates by subgroup",
    "Linked against unlinked records",
    "Sensitivity to the thresholds",
    "Versions",
)


class ReportPage(Page):
    undoes_answers = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        workspace = desk.workspace
        self.audit, self.saved = Banner("Audit"), Banner("Saved")
        self.subgroups = ColumnPicker(
            dict.fromkeys(workspace.left.columns + workspace.right.columns), usual_subgroups(workspace)
        )
        purpose = (
            "For those who will use or judge the linkage. "
            f"It holds no individual's values, and suppresses subgroup counts under {SMALLEST_COUNT}."
        )
        heading = page_heading(
            "Report",
            purpose,
            button("Save as a web page…", partial(self._save, ".html", "Web page")),
            button("Save as PDF…", partial(self._save, ".pdf", "PDF"), "primary"),
        )
        contents = Card("What it holds", *(label(f"•  {text}", wrap=True) for text in _CONTENTS), STRETCH)
        groups = Card(
            "Subgroups",
            paragraph("Link rates are given for each of these columns; for dates, by decade."),
            (self.subgroups.widget, 1),
        )
        self.lay_out(heading, self.audit, self.saved, (row((contents, 1), (groups, 1)), 1))

    def refresh(self) -> None:
        workspace = self.desk.workspace
        if audit_running.has_sample(workspace):
            text = " ".join(audit_running.result(workspace).warnings())
        else:
            text = "There has been no audit, so the report cannot give measured error rates."
        self.audit.say(text, "warning", {"Go to the audit": partial(self.desk.go_to, "Audit")})

    def _save(self, suffix: str, kind: str) -> None:
        project = self.desk.workspace.path
        suggestion = project.with_name(f"{project.stem}-report{suffix}")
        if path := dialogs.ask_save_path(self, "Save the report", suggestion, f"{kind} (*{suffix})"):
            self.desk.run(
                "Writing the report", write_report, path, self.subgroups.chosen(), done=lambda _: self._announce(path)
            )

    def _announce(self, path: Path) -> None:
        self.saved.say(
            f"Saved {path}.", "good", {"Open it": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))}
        )
