"""How far the review has come, and which pairs come next."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from reviewapp.gui.commands import Command, command_button
from reviewapp.gui.widgets.controls import Choice, ElidedLabel, tip
from reviewapp.gui.widgets.layouts import row
from reviewapp.gui.wording import duration
from reviewapp.workflow.pace import ReviewProgress
from reviewapp.workflow.queue import Order
from reviewapp.workflow.review import Review
from reviewapp.workflow.wording import counted

ORDERS = {"Next: what teaches the model": Order.TEACH, "Next: the possible links": Order.CLEAR}


class ProgressStrip(QWidget):
    def __init__(self, review: Review, set_order: Callable[[Order], object]) -> None:
        super().__init__()
        self._review = review
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Possible links reviewed")
        self.bar.setFixedWidth(110)
        self.text = ElidedLabel(role="")
        self.order = Choice("Order of the queue", ORDERS)
        self.order.setToolTip(
            tip("A few dozen answers teach the model most of what it can learn. Then clear the possible links.")
        )
        self.order.on_choice(lambda: set_order(self.order.value()))
        self.order.setHidden(review.workspace.is_packet)
        self.back = command_button(Command.QUEUE, lambda: set_order(review.order), "quiet")
        self.setLayout(row(self.bar, (self.text, 1), self.back, self.order))

    def refresh(self) -> ReviewProgress:
        progress = self._review.progress()
        noun = progress.unit
        left = (
            f"{counted(progress.left, noun)} left · {duration(progress.seconds_left)}"
            if progress.left
            else f"no {noun}s left"
        )
        self.text.setText(f"{progress.answered:,} answered · {left}")
        self.bar.setValue(int(100 * progress.fraction))
        self.order.set_value(self._review.order)
        self.back.setVisible(self._review.is_following)
        return progress
