import threading

import pytest

from reviewapp import Cancelled, InputError
from reviewapp.progress import Progress


def test_the_bar_moves_during_one_long_call():
    fractions, moved = [], threading.Event()

    def report(stage, fraction):
        fractions.append(fraction)
        if len(fractions) == 3:
            moved.set()

    assert Progress(report).part(0.5, 1).wait_for("Reading", moved.wait, usual_seconds=0) is True
    assert fractions[0] == 0.5 < fractions[1] <= fractions[2] <= 1


def test_cancelling_does_not_wait_for_the_call():
    started, release = threading.Event(), threading.Event()
    with pytest.raises(Cancelled):
        Progress(cancelled=started.is_set).wait_for("Reading", lambda: (started.set(), release.wait()), 1)
    release.set()


def test_the_call_s_error_is_the_caller_s():
    def refuse():
        raise InputError("Not that.")

    with pytest.raises(InputError, match="Not that"):
        Progress(cancelled=lambda: False).wait_for("Reading", refuse, 1)
