import random

import numpy as np
import pytest
from typer.testing import CliRunner

from reviewapp.cli.text import app
from reviewapp.errors import InputError


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def invented_language(seed, sentences):
    """Names are random, so only the word before tells a person from a ship, and both from a capitalised noun."""
    choose = random.Random(seed)

    def word():
        return "".join(choose.choices("abdegiklmnoprstuø", k=6))

    lines = ["-DOCSTART-\tO", ""]
    for _ in range(sentences):
        parts = [
            ["hera\tO", f"{word().title()}\tB-PER", f"{word().title()}\tI-PER"],
            ["skipi\tO", f"{word().title()}\tB-SHIP"],
            ["dat\tO", f"{word().title()}\tO"],
        ]
        choose.shuffle(parts)
        lines += [*(line for part in parts for line in [*part, f"{word()}\tO"]), ""]
    return "\n".join(lines) + "\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("sentences", [30, 1200])
def test_a_trained_tagger_finds_unseen_names_of_the_users_own_types(folder, sentences):
    expected = invented_language(1, 20)
    (folder / "train.conll").write_text(invented_language(0, sentences), encoding="utf-8")
    (folder / "in.conll").write_text("".join(line.split("\t")[0] + "\n" for line in expected.splitlines()), "utf-8")
    assert "(PER, SHIP)" in run("train", "train.conll", "model")
    assert "Found 40 names" in run("tag", "model", "in.conll", "out.conll")
    assert (folder / "out.conll").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize("method", ["svm", "hmm"])
def test_a_tiny_file_trains_a_model_that_holds_no_words(folder, method):
    content = "Ottoline\tB-PER\nBrightwater\tI-PER\nleft\tO\nLeeds\tB-LOC\n\nIt\tO\nrained\tO\n\n" * 3
    (folder / "train.conll").write_text(content)
    for _ in range(2):
        run("train", "train.conll", "model", "--method", method)
    run("tag", "model", "train.conll", "out.conll")
    assert (folder / "out.conll").read_text() == content
    with np.load(folder / "model", allow_pickle=False) as arrays:
        assert {name for name, array in arrays.items() if array.dtype.kind not in "iuf"} == {"method", "types"}


def test_one_word_is_enough_to_train_on(folder):
    (folder / "train.conll").write_text("Amy\tB-PER\n")
    run("train", "train.conll", "model")
    assert "in 1 words" in run("tag", "model", "train.conll", "out.conll")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train missing.conll model", "Cannot read"),
        ("train blank.conll model", "no words"),
        ("train plain.conll model", "no tagged names"),
        ("train many.conll model", "limit is 30"),
        ("train good.conll plain.conll", "exists and is not a tagger"),
        ("train good.conll nowhere/model", "Cannot write"),
        ("tag missing good.conll out.conll", "Cannot read the tagger"),
        ("tag plain.conll good.conll out.conll", "is not a tagger"),
        ("tag pickled.npz good.conll out.conll", "is not a tagger"),
        ("tag newer.npz good.conll out.conll", "another version"),
        ("tag english good.conll good.conll", "one of the files being read"),
    ],
)
def test_bad_input_gets_a_message_and_changes_no_file(folder, arguments, message):
    many = "".join(f"a\tB-T{number}\n" for number in range(31))
    for name, content in {"good": "Amy\tB-PER\nran\tO\n", "plain": "ran\tO\n", "blank": "\n\n", "many": many}.items():
        (folder / f"{name}.conll").write_text(content)
    np.savez(folder / "pickled.npz", format=1, method=np.array([{}], object))
    np.savez(folder / "newer.npz", format=99)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(InputError, match=message):
        run(*arguments.split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
