"""The shipped word lists, in the two layouts that they use."""

from functools import cache

from reviewapp.resource_files import word_list


@cache
def words(name: str) -> tuple[str, ...]:
    """The entries of a list whose lines are `entry, entry, ...`."""
    return tuple(entry for line in word_list(name) for entry in _entries(line))


@cache
def groups(name: str) -> dict[str, tuple[str, ...]]:
    """The entries under each key of a list whose lines are `key: entry, entry, ...`. A key may take several lines."""
    found: dict[str, tuple[str, ...]] = {}
    for line in word_list(name):
        key, _, rest = line.partition(":")
        found[key] = found.get(key, ()) + _entries(rest)
    return found


@cache
def spellings(*names: str) -> dict[str, str]:
    """Each spelling in the named lists of groups, the keys included, with its key."""
    return {spelling: key for name in names for key, others in groups(name).items() for spelling in (key, *others)}


def _entries(line: str) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in line.split(",") if entry.strip())
