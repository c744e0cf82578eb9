"""Plain data from outside as typed values, by pydantic, with one line for what does not fit."""

from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from gonnect.errors import BadInput

_adapter = cache(TypeAdapter)
NO_OTHER_KEYS = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
"""For the `__pydantic_config__` of a dataclass."""


def validated(kind: Any, data: object, name: str = "", *, strict: bool = False) -> Any:
    """`data` as a value of the type `kind`. An error begins with `name`, or else with the key.

    If `strict`, nothing is converted, as `"5"` or `True` to a number would be.
    """
    try:
        return _adapter(kind).validate_python(data, strict=strict)
    except ValidationError as errors:
        error = errors.errors()[0]
        key = ".".join(str(part) for part in (name, *error["loc"]) if part != "")
        if error["type"] == "missing":
            raise BadInput(f"{key} is missing") from None
        cause = error["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        raise BadInput(f"{key}={error['input']!s:.60} is not allowed: {cause}") from None
