"""How a running job is shown: in the status bar, or across the window when nothing else can be done."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from reviewapp.gui.jobs import Jobs
from reviewapp.gui.widgets.controls import ElidedLabel, button, label, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, column, holder, row

STEPS = 1000


class JobBar(QProgressBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(textVisible=False, maximum=STEPS)
        self.setAccessibleName("Progress of the running job")
        jobs.progressed.connect(self._advance)
        jobs.changed.connect(self.reset)

    def _advance(self, stage: str, fraction: float) -> None:
        self.setValue(round(fraction * STEPS))


class StatusBar(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.message = ElidedLabel()
        self.message.setAccessibleName("Status")
        self.message.setContentsMargins(8, 0, 0, 0)
        self._title = label(role="muted")
        bar = JobBar(jobs)
        bar.setFixedWidth(120)
        stop = button("Stop", jobs.stop, "quiet")
        stop.setStyleSheet("padding: 0 8px")
        self._job = holder(row(self._title, bar, stop))
        # The bar keeps one height, so that the page above does not jump when a job starts.
        policy = self._job.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._job.setSizePolicy(policy)
        self.addPermanentWidget(holder(row((self.message, 1), self._job)), 1)
        self._job.hide()
        jobs.changed.connect(self._show_job)

    def _show_job(self) -> None:
        job = self._jobs.shown
        self._title.setText(f"{job.title}…" if job else "")
        self._job.setVisible(job is not None and self._jobs.blocker is None)


class BusyView(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.title, self.stage = label(role="title"), paragraph()
        for each in (self.title, self.stage):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        cancel = button("Cancel", jobs.stop)
        cancel.setShortcut("Esc")
        middle = column(STRETCH, self.title, JobBar(jobs), self.stage, row(STRETCH, cancel, STRETCH), STRETCH, gap=14)
        self.setLayout(row(STRETCH, (middle, 1), STRETCH))
        jobs.changed.connect(self._show_job)
        jobs.progressed.connect(self._show_stage)

    def _show_job(self) -> None:
        if job := self._jobs.blocker:
            self.title.setText(job.title)
            self.stage.setText("Starting…")

    def _show_stage(self, stage: str, fraction: float) -> None:
        self.stage.setText(f"{stage}… {fraction:.0%}")
