"""Where the shipped resources are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


def word_list(name: str) -> list[str]:
    """The lines of `resources/words/<name>.txt`, without blanks and `#` comments."""
    lines = (RESOURCES / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
