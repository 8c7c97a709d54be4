"""All the candidate pairs of a run: the automatic passes, and those that a lead has added."""

from itertools import combinations

import numpy as np

from reviewapp.errors import SettingsError
from reviewapp.matching.arrays import distinct
from reviewapp.matching.blocking import PASSES
from reviewapp.matching.candidates import exact_pairs, key_pairs, swapped_pairs, window_pairs
from reviewapp.matching.combination import joined
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.settings import BlockingPass, Settings
from reviewapp.matching.sieve import sieve
from reviewapp.progress import Progress
from reviewapp.tables.kinds import PERSONAL_KINDS

_SIEVE_FIELDS = 4
_ALL_PAIRS = 5000  # so few are simply all compared


def candidate_pairs(prepared: Prepared, settings: Settings, progress: Progress) -> np.ndarray:
    """Sorted pair keys."""
    sides = prepared.sides
    found = [np.empty(0, np.int64), *(_chosen_pass(prepared, each) for each in settings.blocking)]
    if settings.automatic_blocking and sides.pairs <= _ALL_PAIRS:
        found.append(exact_pairs([np.zeros((1, sides.records), np.int32)], sides, _ALL_PAIRS))
    elif settings.automatic_blocking:
        by_keys = progress.part(0, 0.5 if prepared.text else 1)
        keys = key_pairs(prepared.values, sides, by_keys.part(0, 0.7))
        # The sieve sees only spelling, field by field: too little where fields are few, and blind to swapped names.
        if prepared.roles.structured >= _SIEVE_FIELDS:
            keys = sieve(keys, prepared.values, prepared.roles, sides, by_keys.part(0.7, 1))
        found.append(keys)
        names = [each for each in prepared.values if each.kind in PERSONAL_KINDS][:3]
        found += [swapped_pairs(pair, sides) for pair in combinations(names, 2)]
        if prepared.text:
            found.append(prepared.text.neighbour_pairs(progress.part(0.5, 1)))
        if not sides.right:  # identical rows stand together, however many there are
            found.append(window_pairs(np.arange(sides.records), 1, sides))
    return distinct(np.concatenate(found))


def _chosen_pass(prepared: Prepared, chosen: BlockingPass) -> np.ndarray:
    sides = prepared.sides
    by_name = {values.field.name: values for values in prepared.values}
    if not chosen.fields or not set(chosen.fields) <= set(by_name):
        raise SettingsError(f"A blocking pass must name some of the compared fields: {', '.join(by_name)}.")
    values = [by_name[name] for name in chosen.fields]
    if chosen.method == "exact":
        return exact_pairs([each.codes for each in values], sides, max(200_000, 20 * sides.records))
    text = joined([each.of_records() for each in values])
    if not sides.right:
        return PASSES[chosen.method](text, None)
    return PASSES[chosen.method](text[: sides.left], text[sides.left :]) + sides.left
