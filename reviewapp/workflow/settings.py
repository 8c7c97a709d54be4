"""A project's settings: checking and changing them, and carrying them, with the model, to other files."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from reviewapp.errors import SettingsError
from reviewapp.matching import settings_json
from reviewapp.matching.results import Model
from reviewapp.matching.settings import Columns, Field, LinkType, Settings, Tolerance
from reviewapp.store.sides import SideName
from reviewapp.tables.atomic import atomic_file
from reviewapp.tables.dates import depends_on_order, possible_orders
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.workflow.destinations import check_destination
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.matching.pairing import pair_columns

_DATES_SAMPLED = 2_000
_FIRST_PARTS = {DateOrder.DAY_FIRST: "day", DateOrder.MONTH_FIRST: "month", DateOrder.YEAR_FIRST: "year"}


@dataclass(frozen=True)
class DateQuestion:
    """A column whose dates can be read in several orders."""

    field: str
    side: SideName
    source: str
    column: str
    orders: tuple[DateOrder, ...]

    def __str__(self) -> str:
        choices = " or ".join(f"the {part} first" for order, part in _FIRST_PARTS.items() if order in self.orders)
        return f"In {self.source}, the dates in “{self.column}” could have {choices}."


class DateOrderError(SettingsError):
    """Raised by a match until `set_date_order` has answered each of `date_questions`."""


def change_settings(workspace: Workspace, settings: Settings) -> None:
    """Thresholds take effect at once, and everything else at the next match or retrain."""
    settings = _as_reopened(settings)
    _check(workspace, settings)
    workspace.store_settings(settings)


def set_tolerance(workspace: Workspace, tolerance: Tolerance) -> None:
    change_settings(workspace, replace(workspace.settings, tolerance=tolerance))


def current_fields(workspace: Workspace) -> tuple[Field, ...]:
    """The lead's own pairing; failing that the one last used, or a proposal."""
    if workspace.settings.fields is not None:
        return workspace.settings.fields
    scoring = workspace.scoring
    if scoring and scoring.result.fields and scoring.run.generation == workspace.generation:
        return scoring.result.fields
    return proposed_fields(workspace)


def proposed_fields(workspace: Workspace) -> tuple[Field, ...]:
    return pair_columns(workspace.left.records.table, None if workspace.one_file else workspace.right.records.table)


def settled_fields(workspace: Workspace, settings: Settings) -> tuple[Field, ...]:
    """The fields to match on, once nothing about them is left to guess."""
    _check(workspace, settings)
    fields = proposed_fields(workspace) if settings.fields is None else settings.fields
    if not fields:
        raise SettingsError("No columns could be paired for comparing. Check the files, or pair the columns yourself.")
    if questions := date_questions(workspace, fields):
        raise DateOrderError(f"{' '.join(map(str, questions))} Give the date order: dmy, mdy or ymd.")
    return fields


def date_questions(workspace: Workspace, fields: tuple[Field, ...]) -> list[DateQuestion]:
    sides: list[SideName] = ["left"] if workspace.one_file else ["left", "right"]
    return [
        DateQuestion(field.name, which, workspace.side(which).name, getattr(field, which).names[0], orders)
        for field in fields
        for which in sides
        if field.kind is Kind.DATE and (orders := _open_orders(workspace, which, getattr(field, which)))
    ]


def set_date_order(workspace: Workspace, order: DateOrder | str, question: DateQuestion | None = None) -> None:
    """Answer one question, or all that are open. Columns whose values settle their own order are left alone."""
    if order not in tuple(DateOrder):
        raise SettingsError(f"A date order is dmy, mdy or ymd, not {order!r}.")
    fields = {field.name: field for field in current_fields(workspace)}
    questions = [question] if question else date_questions(workspace, tuple(fields.values()))
    for each in questions:
        field = fields[each.field]
        columns = replace(getattr(field, each.side), date_order=DateOrder(order))
        left = columns if each.side == "left" else field.left
        right = columns if each.side == "right" or workspace.one_file else field.right
        fields[each.field] = replace(field, left=left, right=right)
    if questions:
        change_settings(workspace, replace(workspace.settings, fields=tuple(fields.values())))


def save_setup(workspace: Workspace, path: str | PathLike[str]) -> None:
    """Write the settings, the pairing in use and the model as JSON."""
    check_destination(workspace, Path(path))
    settings = replace(workspace.settings, fields=current_fields(workspace) or None)
    setup = settings_json.Setup(settings, workspace.model if workspace.scoring else None)
    with atomic_file(Path(path)) as file:
        file.write(settings_json.to_json(setup, indent=2).encode())


def read_setup(path: str | PathLike[str]) -> settings_json.Setup:
    try:
        return settings_json.setup_from_json(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"Cannot read {path}. {error.strerror}.") from error
    except UnicodeDecodeError:
        raise SettingsError(f"Cannot read {path}. It is not a settings file in UTF-8.") from None


def use_setup(workspace: Workspace, setup: settings_json.Setup) -> None:
    """Take on saved settings, and start the next match from their model, if they have one."""
    _check(workspace, setup.settings)
    with workspace.database.transaction():
        workspace.database.set_fact("start_model", setup.model and settings_json.to_json(setup.model))
        workspace.store_settings(setup.settings)


def start_model(workspace: Workspace) -> Model | None:
    text = workspace.database.fact("start_model")
    return settings_json.model_from_json(text) if text else None


def _as_reopened(settings: Settings) -> Settings:
    """Through JSON and back, so that what a script built can never leave a project that does not open."""
    for name, value in vars(settings).items():
        try:
            settings_json.to_json(value)
        except TypeError, ValueError:
            allowed = "text, finite numbers, lists and instances of the classes in reviewapp.matching.settings"
            raise SettingsError(f"The setting {name!r} cannot be used: settings are made of {allowed}.") from None
    return settings_json.settings_from_json(settings_json.to_json(settings))


def _check(workspace: Workspace, settings: Settings) -> None:
    settings_json.check_settings(settings)
    if problems := list(_misfits(workspace, settings)):
        raise SettingsError(f"The settings do not fit these records: {'; '.join(dict.fromkeys(problems))}.")


def _misfits(workspace: Workspace, settings: Settings) -> Iterator[str]:
    if settings.link_type and (settings.link_type == LinkType.CLUSTERS) != workspace.one_file:
        yield f"the link type cannot be {settings.link_type} with {'one file' if workspace.one_file else 'two files'}"
    for side, which in ((workspace.left, "left"), (workspace.right, "right")):
        used = [getattr(rule, f"{which}_column") for rule in settings.rules]
        for field in settings.fields or ():
            used += [*getattr(field, which).names, *getattr(field, which).aliases]
        usable = side.records.table.column_names
        yield from (f"{side.name} has no column “{name}” to compare" for name in used if name not in usable)


def _open_orders(workspace: Workspace, which: SideName, columns: Columns) -> tuple[DateOrder, ...]:
    """The orders that the user must choose between: none if the values settle it, or the choice changes nothing."""
    if columns.date_order is not None or len(columns.names) > 1:
        return ()
    column = workspace.side(which).table[columns.names[0]]
    # Values from all through the column nearly always settle it, at a hundredth of the cost.
    spread = column.take(np.arange(0, len(column), len(column) // _DATES_SAMPLED + 1))
    if len(possible_orders(pc.unique(spread))) == 1:
        return ()
    values = pc.unique(column)
    orders = possible_orders(values)
    matters = len(orders) > 1 and (not workspace.one_file or depends_on_order(values, orders))
    return tuple(orders) if matters else ()
