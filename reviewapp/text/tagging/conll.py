"""CoNLL files: a word a line with its tag last, a blank line after each sentence, -DOCSTART- before each document."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from reviewapp.errors import InputError
from reviewapp.tables.decoding import decode
from reviewapp.text.tagging.corpus import Corpus, Span

DOCUMENT_START = "-DOCSTART-"
_PREFIXES = ("B-", "I-", "E-", "S-", "L-", "U-")


@dataclass(frozen=True)
class ConllFile:
    """`rows` are all of the file's lines, split into columns; `word_rows` say which hold the words of `corpus`."""

    path: Path
    rows: list[list[str]]
    word_rows: list[int]
    corpus: Corpus

    def spans(self) -> list[Span]:
        """The names that the last column marks, in IOB1, IOB2, IOBES or BILOU."""
        tags = []
        for number in self.word_rows:
            row = self.rows[number]
            if len(row) < 2 or not (row[-1] == "O" or (row[-1][:2] in _PREFIXES and row[-1][2:])):
                raise InputError(f"{self.path.name}, line {number + 1}: expected a word and a tag such as B-PER or O.")
            tags.append(row[-1])
        return _read_spans(tags, self.corpus.opens_sentence.tolist())

    def with_spans(self, spans: Sequence[Span]) -> str:
        """The same lines as `word<TAB>tag`, with `spans` in IOB2."""
        lines = [f"{row[0]}\tO" if row else "" for row in self.rows]
        for start, end, name_type in spans:
            for index in range(start, end):
                prefix = "B" if index == start else "I"
                lines[self.word_rows[index]] = f"{self.corpus.words[index]}\t{prefix}-{name_type}"
        return "\n".join(lines) + "\n"


def read_conll(path: Path) -> ConllFile:
    try:
        text, _ = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}. {error.strerror or error}.") from None
    except InputError as error:
        raise InputError(f"Cannot read {path.name}. {error}") from None
    rows = [_columns(line) for line in StringIO(text, newline=None)]
    if all(len(row) > 1 and row[0].isdigit() for row in rows if row and row[0] != DOCUMENT_START):
        # The lines are numbered, as in CoNLL-U.
        rows = [row[1:] if row and row[0].isdigit() else row for row in rows]
    word_rows: list[int] = []
    sentence_starts, document_starts = [], []
    for number, row in enumerate(rows):
        if row and row[0] == DOCUMENT_START:
            document_starts.append(len(word_rows))
        elif row:
            if not word_rows or word_rows[-1] != number - 1:
                sentence_starts.append(len(word_rows))
            word_rows.append(number)
    if not word_rows:
        raise InputError(f"{path.name} holds no words.")
    words = [rows[number][0] for number in word_rows]
    return ConllFile(path, rows, word_rows, Corpus.from_starts(words, sentence_starts, document_starts))


def _columns(line: str) -> list[str]:
    line = line.strip()
    if line.startswith("# ") and " = " in line:  # a comment, as in CoNLL-U
        return []
    # Where tabs part the columns, a word may hold a space.
    return [column.strip() for column in line.split("\t")] if "\t" in line else line.split()


def _read_spans(tags: Sequence[str], opens_sentence: Sequence[bool]) -> list[Span]:
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        previous = "O" if opens_sentence[index] else tags[index - 1]
        if tag[0] in "IEL" and previous[0] in "BI" and previous[2:] == tag[2:]:
            spans[-1] = spans[-1]._replace(end=index + 1)
        else:
            spans.append(Span(index, index + 1, tag[2:]))
    return spans
