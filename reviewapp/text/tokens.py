"""Split text into words and sentences, keeping offsets."""

import re
from dataclasses import dataclass
from statistics import median

# Bounds the work on text with no punctuation.
LONGEST_SENTENCE = 250
# A line of this length was probably wrapped; longer ones are whole paragraphs.
WRAPPED_LINE = range(35, 121)
# A shorter one is a heading or an item of a list, unless it is in a narrow column, where lines break in mid-sentence.
_NARROW_LINE, _COLUMN_REACH = 15, 200
_BREAK_IN_SENTENCE = re.compile(r"[\w,] *\r?\n[a-z]")

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|Rev|Hon|Gen|Adm|Col|Maj|Capt|Lt|Sgt|Sen|Rep|Gov|St|Mt|Ft|Jr|Sr|Inc|Corp|Co|Ltd|Bros|vs?"
)
# Python's \w leaves out combining accents, Indic vowel signs, soft hyphens and joiners.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0970-\u0dff\u00ad\u200c\u200d]"
# A hyphen is inside Ki-moon and al-Gaddafi, but parts London-based and anti-NATO.
AFTER_A_NAME = r"(?:[a-z]{3,20}(?:ed|ing)|led|born|run|made|area|wide)\b"
_NAME_HYPHEN = rf"(?<!\banti)(?<!\bpro)(?<!\bex)(?<!\bnon)-(?!{AFTER_A_NAME})"
_TOKEN = re.compile(
    rf"""
      https?://\S{{1,2000}} | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | (?:[^\W\d_]\.){{2,}} | (?:{_ABBREVIATIONS}|[A-ZÀ-Þ])\.(?!\.)
    | \d+(?:[.,:/]\d+)+
    | ['’](?i:s|re|ve|ll|d|m)\b
    | (?!_) {_LETTER}+ (?: (?: {_NAME_HYPHEN} | &(?=[A-Z]) | ['’](?!(?i:s|re|ve|ll|d|m)\b) ) {_LETTER}+ )* (?<!_)
    | \.{{2,}} | -{{2,}} | _+ | [^\s\ufeff\u200b]
    """,
    re.VERBOSE,
)
_STOPS = frozenset(".!?…。")
_CLOSERS = frozenset("\"'”’)]»")


@dataclass(frozen=True)
class Tokens:
    """`words[i]` is `text[starts[i]:ends[i]]`; `sentence_starts` are indexes of words."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    sentence_starts: list[int]


def tokenise(text: str) -> Tokens:
    matches = list(_TOKEN.finditer(text))
    words = [match.group() for match in matches]
    starts = [match.start() for match in matches]
    ends = [match.end() for match in matches]
    return Tokens(words, starts, ends, _sentence_starts(text, words, starts, ends))


def _sentence_starts(text: str, words: list[str], starts: list[int], ends: list[int]) -> list[int]:
    found = [0] if words else []
    stopped = False
    for index in range(1, len(words)):
        previous, gap = words[index - 1], text[ends[index - 1] : starts[index]]
        stopped = previous in _STOPS or (stopped and previous in _CLOSERS)
        if (
            (stopped and gap and not words[index].islower())
            or (gap != " " and _is_break(text, gap, ends[index - 1], starts[index]))
            or index - found[-1] >= LONGEST_SENTENCE
        ):
            found.append(index)
            stopped = False
    return found


def _is_break(text: str, gap: str, gap_start: int, gap_end: int) -> bool:
    """Whether white space parts two paragraphs, list items or table cells, and does not just wrap a line."""
    if "\n" not in gap:
        return "\t" in gap
    if gap.count("\n") > 1:
        return True
    if text[gap_end].islower():
        return False
    line_before = text[max(gap_start - WRAPPED_LINE.stop, 0) : gap_start].rpartition("\n")[2]
    line_after = text[gap_end : gap_end + WRAPPED_LINE.stop].partition("\n")[0]
    if len(line_after) >= WRAPPED_LINE.stop:
        return True
    if _NARROW_LINE <= len(line_before) < WRAPPED_LINE.start:
        return not _fills_column(text, gap_start, gap_end)
    return len(line_before) not in WRAPPED_LINE


def _fills_column(text: str, gap_start: int, gap_end: int) -> bool:
    """Whether the text around is wrapped, and the next word would not have fitted on this line."""
    before, after = text[max(gap_start - _COLUMN_REACH, 0) : gap_start], text[gap_end : gap_end + _COLUMN_REACH]
    before, after = before.rpartition("\n\n")[2], after.partition("\n\n")[0]
    width = median(map(len, f"{before}\n{after}".split("\n")))
    needed = len(before.rpartition("\n")[2]) + 1 + len(after.split(maxsplit=1)[0])
    return needed >= width and any(map(_BREAK_IN_SENTENCE.search, (before, after)))
