import subprocess
import sys

_SCRIPT = """
import sys
from reviewapp.cli.startup import keep_pandas_from_arrow, keep_pandas_from_sqlite_utils

keep_pandas_from_arrow()
keep_pandas_from_sqlite_utils()
import pyarrow, sqlite_utils

pyarrow.array([1]).to_numpy()
assert "pandas" not in sys.modules
import pandas
"""


def test_pandas_is_imported_only_by_code_that_needs_it():
    assert subprocess.run([sys.executable, "-c", _SCRIPT], check=False).returncode == 0


_TOOLS_SCRIPT = """
import sys
from reviewapp.cli.startup import put_off_numpy_tools

put_off_numpy_tools()
import scipy.sparse

assert "numpy.f2py.crackfortran" not in sys.modules
from numpy.testing import assert_equal
"""


def test_numpy_tools_are_loaded_only_by_code_that_uses_them():
    assert subprocess.run([sys.executable, "-c", _TOOLS_SCRIPT], check=False).returncode == 0
