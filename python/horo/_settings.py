"""From a dictionary of settings to the KEY=VALUE arguments of the command line."""

import json
import numbers
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from ._errors import InputError

Settings: TypeAlias = Mapping[str, Any]


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "as_setting") and not isinstance(value, type):
        return value.as_setting()
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"settings: received {value!r}, expected a number, text, a list or a dictionary")


def as_yaml(value: Any) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def as_overrides(settings: Settings | None) -> list[str]:
    """Text is not quoted, so that it means what it does on the command line."""
    return [
        f"{key}={os.fspath(value) if isinstance(value, str | os.PathLike) else as_yaml(value)}"
        for key, value in (settings or {}).items()
    ]


def dotted_keys(settings: Settings) -> set[str]:
    """The keys, with those inside sections spelled out."""
    inner = {
        f"{key}.{each}" for key, value in settings.items() if isinstance(value, Mapping) for each in dotted_keys(value)
    }
    return inner | set(settings)


def seed_from(random_state: Any) -> int:
    """An integer is the seed. NumPy's generators of either kind draw one."""
    if hasattr(random_state, "bytes"):
        return int.from_bytes(random_state.bytes(3), "little")
    if not isinstance(random_state, numbers.Integral) or int(random_state) < 0:
        raise InputError(f"random_state: received {random_state!r}, expected an integer from 0 or a NumPy generator")
    return int(random_state)
