import os
import sys

import pytest

from reviewapp.errors import ReviewAppError

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture
def open_window(qapp, tmp_path, monkeypatch):
    """Opens the real window, on a project's path if given one. Drive it with `tests.gui.driving`."""
    from tests.gui import driving

    windows = []

    def open_one(project=None):
        window = driving.open_window(tmp_path / "preferences", project)
        windows.append(window)
        fail_the_test = sys.excepthook

        def hook(kind, error, trace):
            """A user's mistake is shown as it is in the program. Any other exception fails the test."""
            window.report(error) if isinstance(error, ReviewAppError) else fail_the_test(kind, error, trace)

        monkeypatch.setattr(sys, "excepthook", hook)
        driving.settle(window)
        return window

    yield open_one
    crashes = [each for window in windows for each in window.findChildren(driving.Dialog, "unexpected")]
    details = [driving.named(each, "Technical details").toPlainText() for each in crashes if each.isVisible()]
    for window in windows:
        window.close()
        assert window.jobs.worker is None
        window.deleteLater()
    driving.spin()
    assert not details


@pytest.fixture
def window(open_window, matched_path):
    """The window on this test's own copy of the matched sample."""
    return open_window(matched_path)


@pytest.fixture
def choose_file(monkeypatch):
    """`choose_file(path)` is the answer to the system's next file or folder dialogs."""
    from PySide6.QtWidgets import QFileDialog

    def answer_with(*paths):
        names = [str(path) for path in paths]
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (names[0], ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (names[0], ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: names[0])

    return answer_with
