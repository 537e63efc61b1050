"""Python's values as those of a scene file."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping

import numpy as np


def toml_value(value: object) -> str:
    """One line of TOML. Numbers read back to the same bits, and a table's keys that are None are left out."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.path.abspath(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        return repr(float(value))
    if isinstance(value, str):
        # TOML has the escapes of JSON, and needs one more.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        pairs = (f"{_key(str(key))}={toml_value(item)}" for key, item in value.items() if item is not None)
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    raise TypeError(f"a scene holds numbers, text, booleans, lists and dictionaries, not {value!r}")


def _key(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else toml_value(key)
