"""Settings, fields and models as JSON.

Writing needs only the standard library. Reading takes text that may be hand-edited or hostile, and loads pydantic.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
lazy from pydantic import ConfigDict, TypeAdapter, ValidationError
lazy from pydantic_core import ErrorDetails

from reviewapp.errors import SettingsError
from reviewapp.matching.results import Model
from reviewapp.matching.settings import Field, Settings, Tolerance
lazy from reviewapp.similarity.metrics import METRICS

MAX_JSON_LENGTH = 20_000_000
_PROBLEMS_SHOWN = 3
_MAX_PROBLEM_LENGTH = 240


@dataclass(frozen=True)
class Setup:
    """The file that a lead saves to reuse on other tables."""

    settings: Settings
    model: Model | None = None
    version: Literal[1] = 1


def to_json(value: Setup | Settings | Model | tuple[Field, ...], indent: int | None = None) -> str:
    return json.dumps(value, default=_plain, indent=indent, ensure_ascii=False, allow_nan=False)


def setup_from_json(text: str) -> Setup:
    setup = _parse(Setup, text, "settings")
    check_settings(setup.settings)
    if setup.model:
        _refuse("model", _model_problems(setup.model))
    return setup


def settings_from_json(text: str) -> Settings:
    settings = _parse(Settings, text, "settings")
    check_settings(settings)
    return settings


def fields_from_json(text: str) -> tuple[Field, ...]:
    fields = _parse(tuple[Field, ...], text, "fields")
    _refuse("fields", _field_problems(fields))
    return fields


def model_from_json(text: str) -> Model:
    """`Model.parameters` is only known to be JSON: the engine checks its own."""
    model = _parse(Model, text, "model")
    _refuse("model", _model_problems(model))
    return model


def check_settings(settings: Settings) -> None:
    """Raises `SettingsError` for settings that could fit no tables."""
    _refuse("settings", _settings_problems(settings))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else asdict(value)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # pydantic takes a config for a union, and hands it down, but refuses one for a bare dataclass.
    return TypeAdapter(kind | None, config=ConfigDict(strict=True, extra="forbid", allow_inf_nan=False))


def _parse(kind: Any, text: str, subject: str) -> Any:
    if len(text) > MAX_JSON_LENGTH:
        raise _error(subject, [f"the text is longer than {MAX_JSON_LENGTH:,} characters"])
    try:
        value = _adapter(kind).validate_json(text)
    except ValidationError as error:
        raise _error(subject, [_describe(each) for each in error.errors(include_input=False)]) from None
    if value is None:
        raise _error(subject, ["the text holds only null"])
    return value


def _describe(problem: ErrorDetails) -> str:
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(".")
    message = "There is no such setting" if problem["type"] == "unexpected_keyword_argument" else problem["msg"]
    return f"{place}: {message}" if place else message


def _refuse(subject: str, problems: Iterator[str]) -> None:
    if found := list(problems):
        raise _error(subject, found)


def _error(subject: str, problems: list[str]) -> SettingsError:
    shown = [_printable(problem[:_MAX_PROBLEM_LENGTH]) for problem in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        shown.append(f"and {len(problems) - _PROBLEMS_SHOWN:,} more")
    return SettingsError(f"The {subject} cannot be used: {'; '.join(shown)}.")


def _printable(text: str) -> str:
    """Keys and names come from the file, and a message may go to a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def _settings_problems(settings: Settings) -> Iterator[str]:
    yield from _tolerance_problems(settings.tolerance)
    if settings.fields is not None:
        if not settings.fields:
            yield "there is no field to compare"
        yield from _field_problems(settings.fields)
    if not settings.automatic_blocking and not settings.blocking:
        yield "automatic blocking is off and no blocking pass is given"
    known = {field.name for field in settings.fields or ()}
    for each in settings.blocking:
        if not each.fields:
            yield f"the {each.method} blocking pass names no field"
        if known:
            yield from (
                f"a blocking pass names {name!r}, which is no field" for name in each.fields if name not in known
            )


def _tolerance_problems(tolerance: Tolerance) -> Iterator[str]:
    for name, share in (("false_links", tolerance.false_links), ("missed_links", tolerance.missed_links)):
        if not 0 <= share < 1:
            yield f"tolerance.{name} must be a share from 0 to under 1, such as 0.005 for 0.5%"
    if tolerance.lower is not None and tolerance.upper is not None and tolerance.lower > tolerance.upper:
        yield "the lower threshold is above the upper one"


def _field_problems(fields: tuple[Field, ...]) -> Iterator[str]:
    seen = set()
    for field in fields:
        if field.name in seen:
            yield f"two fields are called {field.name!r}"
        seen.add(field.name)
        if not field.left.names or not field.right.names:
            yield f"field {field.name!r} needs a column on each side"
        if "" in (field.left.separator, field.right.separator):
            yield f"field {field.name!r} has an empty separator"
        if field.metric is not None and field.metric not in METRICS:
            yield f"field {field.name!r} has the unknown metric {field.metric!r}: choose from {', '.join(METRICS)}"


def _model_problems(model: Model) -> Iterator[str]:
    if min(*model.records, model.candidates, model.answers) < 0:
        yield "a count is negative"
    for field in model.fields:
        # `Scores.levels` holds a level in one byte.
        if not 1 <= len(field.levels) <= 256:
            yield f"field {field.name!r} must have from 1 to 256 levels"
        if not all(0 <= level.m <= 1 and 0 <= level.u <= 1 for level in field.levels):
            yield f"field {field.name!r} has an m or u outside 0 to 1"
