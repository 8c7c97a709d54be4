import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from reviewapp.errors import SettingsError
from reviewapp.matching.results import Agreement, FieldModel, Level, Model
from reviewapp.matching.settings import BlockingPass, Columns, Field, LinkType, Rule, Settings, Tolerance
from reviewapp.matching.settings_json import (
    MAX_JSON_LENGTH,
    Setup,
    fields_from_json,
    model_from_json,
    settings_from_json,
    setup_from_json,
    to_json,
)
from reviewapp.tables.kinds import DateOrder, Kind

NAME = Field("név", Kind.NAME, Columns(("first", "last"), ("maiden",), ";"), Columns(("name",)), "jaro", ("n/a",))
BORN = Field("born", Kind.DATE, Columns(("dob",), date_order=DateOrder.DAY_FIRST), Columns(("born",)))
SETTINGS = Settings(
    fields=(NAME, BORN),
    link_type=LinkType.MANY_TO_ONE,
    blocking=(BlockingPass("canopy", ("név",)),),
    rules=(Rule("never-link", "died", "before", "seen"),),
    tolerance=Tolerance(upper=8.0),
)
LEVEL = Level("agrees", Agreement.SAME, 0.9, 0.01, 6.5)
MODEL = Model((FieldModel("név", (LEVEL,)),), LinkType.ONE_TO_ONE, "EM.", -9.0, (10, 20), 35, 2, {"w": [0.5, 1.5]})


@pytest.mark.parametrize(
    ("value", "read"),
    [
        (SETTINGS, settings_from_json),
        (Settings(), settings_from_json),
        ((NAME, BORN), fields_from_json),
        (MODEL, model_from_json),
        (Setup(SETTINGS, MODEL), setup_from_json),
    ],
)
def test_what_is_written_is_read_back(value, read):
    assert read(to_json(value)) == value


def test_numpy_values_are_written_as_plain_numbers():
    model = replace(MODEL, prior_weight=np.float32(-9), candidates=np.int64(35), parameters={"w": np.array([0.5, 1.5])})
    assert model_from_json(to_json(model)) == MODEL


def test_settings_left_out_keep_their_defaults():
    assert settings_from_json('{"tolerance": {"upper": 8}}') == Settings(tolerance=Tolerance(upper=8.0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"link_type": }', "line 2"),
        ("", "Invalid JSON"),
        ("null", "only null"),
        ("[]", "should be an object"),
        ("[" * 100_000, "Invalid JSON"),
        ('{"tolerance": {"uper": 8}}', "tolerance.uper: There is no such setting"),
        ('{"link_type": "1:1"}', "link_type: .*'one-to-one'"),
        ('{"learned_distance": "no"}', "learned_distance: .*boolean"),
        ('{"tolerance": {"upper": NaN}}', "tolerance.upper: .*finite"),
        ('{"tolerance": {"upper": 1e999}}', "tolerance.upper: .*finite"),
        ('{"tolerance": {"false_links": 5}}', "false_links must be a share"),
        ('{"tolerance": {"upper": 1, "lower": 2}}', "lower threshold is above"),
        ('{"fields": [{"name": "a"}]}', r"fields\[0\].kind: Field required"),
        ('{"fields": []}', "no field to compare"),
        ('{"automatic_blocking": false}', "no blocking pass"),
        (to_json(Settings(fields=(replace(NAME, metric="yaro"),))), "unknown metric 'yaro': choose from .*jaro"),
        (to_json(Settings(fields=(NAME, NAME))), "two fields are called 'név'"),
        (to_json(replace(SETTINGS, fields=(BORN,))), "names 'név', which is no field"),
        (to_json(Settings(fields=(replace(NAME, left=Columns(())),))), "a column on each side"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_settings_get_a_message_that_names_the_cause(text, message):
    with pytest.raises(SettingsError, match=message):
        settings_from_json(text)


def test_a_message_stays_short_and_printable():
    with pytest.raises(SettingsError, match="and 997 more") as raised:
        settings_from_json(json.dumps({f"\x1b[2J{number}" * 200: 1 for number in range(1000)}))
    assert str(raised.value).isprintable()
    assert len(str(raised.value)) < 1000


def test_an_oversized_text_is_refused_unread():
    with pytest.raises(SettingsError, match="longer than"):
        settings_from_json(" " * (MAX_JSON_LENGTH + 1))


def test_a_model_with_an_impossible_probability_is_refused():
    model = replace(MODEL, fields=(FieldModel("név", (replace(LEVEL, m=2.0),)),))
    with pytest.raises(SettingsError, match="outside 0 to 1"):
        setup_from_json(to_json(Setup(SETTINGS, model)))


def test_writing_does_not_load_pydantic():
    script = (
        "import sys; from reviewapp.matching.settings_json import Settings, to_json; to_json(Settings());"
        "print('pydantic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
