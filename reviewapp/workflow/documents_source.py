"""What a documents project is made from. Apart from the making, which loads the tagger."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from reviewapp.workflow.creating import Data


@dataclass(frozen=True)
class DocumentSource:
    """The documents, and how to find the names in them."""

    data: Data  # folders, files, or a DataFrame with a column of text
    text_column: str | None = None
    id_column: str | None = None
    mentions: Any = None  # a file, a DataFrame or rows of (document, start, end), which replace tagging
    tagger: str = "english"
    roles: Mapping[str, str] = field(default_factory=dict)  # of the table's columns
