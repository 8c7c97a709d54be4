import sys

import pytest

from reviewapp.cli.app import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs a command in `tmp_path`, checks its exit status, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["reviewapp", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return run
