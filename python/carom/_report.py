"""The reports that a check comes with."""

from __future__ import annotations

import json
from typing import Any

from . import _core
from ._calls import PathLike, encoded, format_of


class Reported:
    """Has the command line's report in each of its forms."""

    def __init__(self, reports: dict[str, str]) -> None:
        self._reports = reports

    def write(self, path: PathLike) -> None:
        """Writes the command line's report, as .txt, .json or .csv."""
        _core.write_file(encoded(path), self._reports[format_of(path, *self._reports)].encode())

    def as_dict(self) -> dict[str, Any]:
        """Everything in the command line's JSON."""
        return dict(json.loads(self._reports["json"]))

    def __str__(self) -> str:
        return self._reports["txt"]
