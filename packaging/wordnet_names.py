"""Write resources/names/ from WordNet 3.0: `python packaging/wordnet_names.py WORDNET_DICT_FOLDER`."""

import gzip
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TARGET = Path(__file__).parents[1] / "resources" / "names"

_ANIMALS, _PLANTS = 5, 20  # lexicographer files, whose capitalised words are Latin taxa
_INSTANCE_OF, _KIND_OF, _PART_OF, _PERTAINS_TO = "@i", "@", "#p", "\\"


@dataclass(frozen=True)
class Synset:
    file: int
    words: list[str]
    nouns: list[tuple[str, str]]  # its pointers to nouns: symbol and offset
    gloss: str

    @property
    def names(self) -> list[str]:
        return [word for word in self.words if not word.islower()]


def read_synsets(path: Path) -> dict[str, Synset]:
    """The layout is that of the manual page wndb(5)."""
    synsets = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            continue
        head, _, gloss = line.partition("|")
        offset, file, _, count, *rest = head.split()
        end = 2 * int(count, 16)
        words = [re.sub(r"\(.*", "", word).replace("_", " ") for word in rest[:end:2]]
        pointers = [rest[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4)]
        nouns = [(symbol, to) for symbol, to, part, _ in pointers if part == "n"]
        synsets[offset] = Synset(int(file), words, nouns, gloss.split('; "')[0].strip())
    return synsets


def bearers(nouns: dict[str, Synset]) -> Iterator[str]:
    for synset in nouns.values():
        if synset.file not in (_ANIMALS, _PLANTS) and any(name[0].isupper() for name in synset.names):
            broader = [nouns[to].words[0] for kind, to in synset.nouns if kind in (_INSTANCE_OF, _KIND_OF, _PART_OF)]
            is_one = any(kind == _INSTANCE_OF for kind, _ in synset.nouns)
            yield f"{'|'.join(synset.names)}\t{int(is_one)}\t{'; '.join([synset.gloss, *broader])}\n"


def adjectives(synsets: dict[str, Synset], nouns: dict[str, Synset]) -> Iterator[str]:
    """Each with a name of one word. A single thing is preferred to a kind: a country to its language."""
    meanings: dict[str, list[tuple[bool, str]]] = {}
    for synset in synsets.values():
        for noun in (nouns[to] for kind, to in synset.nouns if kind == _PERTAINS_TO):
            is_kind = all(kind != _INSTANCE_OF for kind, _ in noun.nouns)
            for word in filter(str.isalpha, synset.names):
                names = (name for name in noun.names if name.isalpha() and name.istitle())
                meanings.setdefault(word, []).extend((is_kind, name) for name in names)
    for word, options in sorted(meanings.items()):
        if options and (name := min(options, key=lambda option: option[0])[1]) != word:
            yield f"{word}\t{name}\n"


def main(folder: Path) -> None:
    nouns = read_synsets(folder / "data.noun")
    files = {"well-known": bearers(nouns), "adjectives": adjectives(read_synsets(folder / "data.adj"), nouns)}
    for name, lines in files.items():
        (TARGET / f"{name}.tsv.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
