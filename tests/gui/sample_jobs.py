"""Jobs for the worker's tests. A spawned process has to be able to import them."""

import time

from reviewapp.errors import InputError
from reviewapp.tables.atomic import atomic_file


def refuse():
    raise InputError("Not that.")


def count_for_ever(progress):
    while True:
        progress.step("Counting", 0.5)


def ignore_everything():
    time.sleep(600)


def write_for_ever(path, progress):
    with atomic_file(path) as file:
        file.write(b"half")
        count_for_ever(progress)
