"""Reading Stata, SPSS and SAS files.

They store a date as a count of days or seconds, and only the column's format says so. pyreadstat knows some formats
by their full names, and gives the bare count for others, such as %tdDD/NN/CCYY. Here a format's family decides.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
lazy import pyreadstat

from reviewapp.errors import InputError
from reviewapp.tables.as_text import cell_text
from reviewapp.tables.table import Detected, Format, ReadOptions, Table, check_shape

READERS = {
    ".dta": (Format.STATA, "read_dta"),
    ".sav": (Format.SPSS, "read_sav"),
    ".zsav": (Format.SPSS, "read_sav"),
    ".por": (Format.SPSS, "read_por"),
    ".sas7bdat": (Format.SAS, "read_sas7bdat"),
    ".xpt": (Format.SAS, "read_xport"),
}

_Meaning = Callable[[float], object]


def _since(epoch: datetime, unit: str) -> _Meaning:
    return lambda count: epoch + timedelta(**{unit: count})


def _period(in_a_year: int, pattern: str) -> _Meaning:
    return lambda count: pattern.format(1960 + int(count) // in_a_year, int(count) % in_a_year + 1)


def _time(seconds: float) -> object:
    return (datetime.min + timedelta(seconds=seconds)).time() if 0 <= seconds < 86_400 else timedelta(seconds=seconds)


_1960 = datetime(1960, 1, 1)
# The first pattern that fits the whole of a format's name counts.
_MEANINGS: dict[Format, dict[str, _Meaning]] = {
    Format.STATA: {
        r"%-?t?d.*": _since(_1960, "days"),
        r"%-?t[cC].*": _since(_1960, "milliseconds"),
        r"%-?tw.*": _period(52, "{}w{}"),
        r"%-?tm.*": _period(12, "{}-{:02}"),
        r"%-?tq.*": _period(4, "{}q{}"),
        r"%-?th.*": _period(2, "{}h{}"),
    },
    Format.SPSS: {
        r"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)[\d.]*": _since(datetime(1582, 10, 14), "seconds"),
        r"[DM]?TIME[\d.]*": _time,
    },
    Format.SAS: {
        r"(DATETIME|(DATE|MDY)AMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|NLDATM[A-Z]*|[A-Z]{3}DFDT|(B|E|IS)8601(D[NTXZ]|LX))"
        r"[\d.]*": _since(_1960, "seconds"),
        r"(DATE|DAY|YEAR|MONTH|(MON|DOW)NAME|MONYY|YYMON|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|QTRR?"
        r"|JUL(DAY|IAN)|WEEK(DAY|[UVW])|(WEEK|WORD)DAT[EX]|MINGUO|NENGO|NLDATE[A-Z]*|(B|E|IS)8601DA"
        r"|[A-Z]{3}DF(D[DEN]|DWN|M[NY]|W[DK]X))[\d.]*": _since(_1960, "days"),
        r"(TIME(AMPM)?|TOD|HHMM|HOUR|MMSS|NLTIM(E|AP)|(B|E|IS)8601(T[MXZ]|LZ))[\d.]*": _time,
    },
}
# Formats that show a code with leading zeros, and the code's width.
_ZERO_PADDED = {Format.STATA: r"%0(\d+)\.0[fg]", Format.SPSS: r"N(\d+)(?:\.0)?", Format.SAS: r"Z(\d+)(?:\.0?)?"}


def read_statistics(path: Path, options: ReadOptions) -> Table:
    """A coded value is read as its label, because two files seldom share their codes."""
    file_format, reader_name = READERS[path.suffix.lower()]
    read = getattr(pyreadstat, reader_name)
    encoding = {"encoding": options.encoding} if options.encoding and reader_name != "read_por" else {}
    try:
        _, about = read(path, metadataonly=True, output_format="dict", **encoding)
        check_shape(about.number_rows or 0, about.number_columns)
        columns, about = read(path, output_format="dict", disable_datetime_conversion=True, **encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        cause = "" if isinstance(error, UnicodeError) else f" ({error})"
        advice = "" if options.encoding else " If it opens elsewhere, choose its encoding."
        raise InputError(f"It is damaged, in another encoding, or not a {path.suffix} file{cause}.{advice}") from None
    data = {}
    for name, values in columns.items():
        is_single = about.readstat_variable_types[name] == "float"
        meaning = _meaning(file_format, about.original_variable_types.get(name) or "", is_single)
        data[name] = _column_text(values, about.variable_value_labels.get(name, {}), meaning)
    used = options.encoding or (_stata_encoding(path) if file_format is Format.STATA else about.file_encoding)
    return Table(pa.table(data), Detected(file_format, used and used.lower()))


def _stata_encoding(path: Path) -> str:
    """Files from before Stata 14 (release 118) do not state one, and ReadStat takes them for Western."""
    with path.open("rb") as file:
        return "utf-8" if re.search(rb"<release>1(1[89]|2)", file.read(40)) else "windows-1252"


def _meaning(file_format: Format, shown_as: str, is_single_precision: bool) -> _Meaning:
    for pattern, meaning in _MEANINGS[file_format].items():
        if re.fullmatch(pattern, shown_as):
            return meaning
    if padded := re.fullmatch(_ZERO_PADDED[file_format], shown_as):
        return lambda number: cell_text(number).zfill(int(padded[1]))
    # Single precision would show 5.1 as 5.099999904632568. A whole number may be an id, and keeps every digit.
    return lambda number: np.float32(number) if is_single_precision and number % 1 else number


def _column_text(values: list[Any], labels: dict[Any, str], meaning: _Meaning) -> pa.Array:
    def text(value: Any) -> str:
        if isinstance(value, int | float) and isfinite(value):
            with suppress(OverflowError):  # a count that is no date of any calendar stays a number
                return cell_text(meaning(value))
        return cell_text(value)

    texts = {value: text(value) for value in set(values)} | labels
    return pa.array([texts[value] for value in values], pa.string())
