"""What the generated sets share: careless typing, and two files that overlap."""

from reviewapp.workflow.sample_people import mistype


def noisy(row, chance, slips=0.06, blanks=0.05):
    """The row with some values mistyped and some left blank."""

    def spoil(value):
        draw = chance.random()
        return "" if draw < blanks else mistype(value, chance) if draw < blanks + slips else value

    return {column: spoil(str(value)) for column, value in row.items()}


def overlapping(entities, left_row, right_row, chance, shared=0.4):
    """Two files of (entity, row), with `shared` of the entities in both and the rest in one."""
    entities = list(enumerate(chance.sample(entities, len(entities))))
    only = round(len(entities) * (1 - shared) / 2)
    return (
        [(number, left_row(entity)) for number, entity in entities[: len(entities) - only]],
        [(number, right_row(entity)) for number, entity in entities[only:]],
    )
