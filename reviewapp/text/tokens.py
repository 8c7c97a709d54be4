"""Split text into words and sentences, keeping offsets."""

import re
from dataclasses import dataclass

# Bounds the work on text with no punctuation.
LONGEST_SENTENCE = 250
# A line of this length was probably wrapped; shorter ones are headings or list items, longer ones whole paragraphs.
WRAPPED_LINE = range(35, 121)

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|Rev|Hon|Gen|Adm|Col|Maj|Capt|Lt|Sgt|Sen|Rep|Gov|St|Mt|Ft|Jr|Sr|Inc|Corp|Co|Ltd|Bros|vs?"
)
# Python's \w leaves out combining accents, Indic vowel signs, soft hyphens and joiners.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0970-\u0dff\u00ad\u200c\u200d]"
# A hyphen is inside Ki-moon and al-Gaddafi, but parts London-based and anti-NATO.
_NAME_HYPHEN = r"(?<!\banti)(?<!\bpro)(?<!\bex)(?<!\bnon)-(?!(?:[a-z]{3,20}(?:ed|ing)|led|born|run|made|area|wide)\b)"
_TOKEN = re.compile(
    rf"""
      https?://\S{{1,2000}} | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | (?:[^\W\d_]\.){{2,}} | (?:{_ABBREVIATIONS}|[A-ZÀ-Þ])\.(?!\.)
    | \d+(?:[.,:/]\d+)+
    | ['’](?i:s|re|ve|ll|d|m)\b
    | {_LETTER}+ (?: (?: {_NAME_HYPHEN} | &(?=[A-Z]) | ['’](?!(?i:s|re|ve|ll|d|m)\b) ) {_LETTER}+ )*
    | \.{{2,}} | -{{2,}} | [^\s\ufeff\u200b]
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
    return len(line_before) not in WRAPPED_LINE or len(line_after) >= WRAPPED_LINE.stop
