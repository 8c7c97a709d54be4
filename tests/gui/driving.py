"""Driving the real window, as the tests, the benchmark and the screenshots all do."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from reviewapp.gui.app import prepare_application
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.window import MainWindow

SMALL_SCREEN = 1366, 700  # what 1366x768 leaves between a title bar and a task bar


def open_window(preferences_folder, project=None):
    """The user's own preferences are neither read nor changed."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(preferences_folder))
    prepare_application()
    window = MainWindow()
    window.resize(*SMALL_SCREEN)
    if project:
        window.open_project(project)
    window.show()
    activate(window)
    return window


def activate(window):
    window.activateWindow()
    wait_until(window.isActiveWindow)


def spin():
    QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    spin()
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.005)
        spin()


def settle(window):
    """Wait for every background job, and for its result to be shown."""

    def is_idle():
        desk = window.project.desk if window.project else None
        return not window.jobs.running and not (desk and (desk.is_scoring or not desk.is_indexed))

    wait_until(is_idle)
    spin()


def press(window, *keys):
    """Keys go to the focused widget of the window, or of the dialog over it, as a user's do."""
    for key in keys:
        target = dialog_of(window) or window
        if not target.isActiveWindow():
            activate(target)
        combination = QKeySequence(key)[0]
        QTest.keyClick(target.focusWidget() or target, combination.key(), combination.keyboardModifiers())
        spin()


def type_text(window, text):
    QTest.keyClicks((dialog_of(window) or window).focusWidget(), text)
    spin()


def click(parent, text):
    """Click the one visible button whose text starts with `text`."""
    [found] = [
        each for each in parent.findChildren(QAbstractButton) if each.isVisible() and each.text().startswith(text)
    ]
    assert found.isEnabled(), f"“{text}” is disabled"
    QTest.mouseClick(
        found,
        Qt.MouseButton.LeftButton,
        pos=found.rect().adjusted(8, 0, 0, 0).topLeft() + found.rect().bottomLeft() / 2,
    )
    spin()


def choose(choice, text):
    choice.setCurrentIndex([choice.itemText(place) for place in range(choice.count())].index(text))
    choice.activated.emit(choice.currentIndex())
    spin()


def named(parent, name):
    """The one visible widget that a screen reader knows by this name."""
    [found] = [each for each in parent.findChildren(QWidget) if each.isVisible() and each.accessibleName() == name]
    return found


def dialog_of(window):
    return next((each for each in reversed(window.findChildren(Dialog)) if each.isVisible()), None)


def words_on(widget):
    return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def visit(window, title):
    click(window.project.findChild(QWidget, "navigation"), title)
    settle(window)
    return window.project.page
