"""Trained taggers as compressed NumPy archives: plain arrays, with no pickles and no words."""

import zlib
from dataclasses import fields
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from reviewapp.errors import InputError
from reviewapp.tables.atomic import atomic_file
from reviewapp.text.tagging.corpus import Corpus
from reviewapp.text.tagging.hmm import HiddenMarkovModel
from reviewapp.text.tagging.lattice import find_spans
from reviewapp.text.tagging.svm_lattice import SvmLattice

FORMAT = 1

Trained = SvmLattice | HiddenMarkovModel
_METHODS: dict[str, type[Trained]] = {"SvmLattice": SvmLattice, "HiddenMarkovModel": HiddenMarkovModel}


def save_model(model: Trained, path: Path) -> None:
    arrays = {field.name: getattr(model, field.name) for field in fields(model)}
    with atomic_file(path) as file:
        np.savez_compressed(file, format=FORMAT, method=type(model).__name__, **arrays)


def is_model(path: Path) -> bool:
    """Whether the file holds a tagger, of whichever version."""
    try:
        with ZipFile(path) as archive:
            return {"format.npy", "method.npy", "transitions.npy"} <= set(archive.namelist())
    except OSError, BadZipFile:
        return False


def load_model(path: Path) -> Trained:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        if arrays.pop("format") != FORMAT:
            raise InputError(f"{path.name} was trained by another version of reviewapp. Train it again.")
        method, types = _METHODS[str(arrays.pop("method"))], tuple(map(str, arrays.pop("types")))
        model = method(types, **arrays)
        # Arrays that do not fit each other fail here, and not in the middle of a job.
        find_spans(model, Corpus.from_starts(["Trial", "words"], [0], [0]))
    except OSError as error:
        raise InputError(f"Cannot read the tagger {path}. {error.strerror or error}.") from None
    except BadZipFile, zlib.error, LookupError, TypeError, ValueError:
        raise InputError(f"{path.name} is not a tagger made by “reviewapp text train”, or it is damaged.") from None
    return model
