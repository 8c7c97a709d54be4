"""Every page of the real window in turn, on any project. `window` times the Review page more closely."""

import os
import time

import numpy as np

from reviewapp.cli.startup import collect_garbage_seldom, keep_pandas_from_arrow
from reviewapp.workflow.ranked_list import Query
from tests.benchmarks.window import idle_turns, timed
from tests.gui.driving import dialog_of, open_window, press

ANSWERS = 5


def through_window(path):
    """For each step, the seconds until all that it started is shown; and the window's longest stall meanwhile."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    collect_garbage_seldom()
    keep_pandas_from_arrow()
    started = time.perf_counter()
    window = open_window(path.parent, path)
    seconds, stalls, project = {"Open to the first pair": time.perf_counter() - started}, {}, window.project

    def is_busy():
        return window.jobs.running or project.desk.is_scoring or not project.desk.is_indexed

    def step(name, *act):
        started = time.perf_counter()
        stall = np.max([timed(*act), *idle_turns(is_busy)], axis=0)[0] / 1000
        seconds[name] = max(seconds.get(name, 0), time.perf_counter() - started)
        stalls[name] = max(stalls.get(name, 0), stall)
        if dialog_of(window):  # the answer conflicted with another
            press(window, "Esc", "S")

    step("Get ready", lambda: None)
    step("First answer, until learned", press, window, "N")
    for _ in range(ANSWERS):
        step("Later answer, until learned", press, window, "N")
    step("Undo", press, window, "Ctrl+Z")
    step("Search", project.page.list.show_query, Query(text="an"))
    step("Save a model", press, window, "Ctrl+R")
    for title in project.entries:
        step(f"{title} page", project.show_page, title)
        if title in ("Groups", "New names"):
            step("Confirm a group", press, window, "Y")
    window.close()
    return seconds, stalls
