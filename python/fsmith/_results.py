"""Results as plain objects, which pickle and turn into frames."""

from __future__ import annotations

import json
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._messages import NOWHERE, Origin

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import _Outcome

# The keys that list lines of the data.
LINE_KEYS = ("suspects", "wrong_lines", "lines")


class Record(dict[str, Any]):
    """A dict whose keys are attributes too.

    >>> Record(bits=1.5).bits
    1.5
    """

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"no field {name!r}; there are {', '.join(self)}") from None


class Records(list[Record]):
    """The rows of a table."""

    def to_pandas(self) -> Any:
        """The rows as a pandas DataFrame."""
        return import_module("pandas").DataFrame([plain(row) for row in self])

    def to_polars(self) -> Any:
        """The rows as a polars DataFrame."""
        return import_module("polars").DataFrame([plain(row) for row in self], infer_schema_length=None, strict=False)


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def parsed(outcome: _Outcome, origin: Origin = NOWHERE) -> Any:
    """The JSON of an outcome, once its warnings are given."""
    origin.warn(outcome[2])
    return json.loads(outcome[0], object_hook=Record)


class Result:
    """What a job found. Its attributes are the keys that the command gives under ``--json``, and it prints as words."""

    _tables: tuple[str, ...] = ()

    def __init__(self, fields: dict[str, Any], words: str) -> None:
        for key, value in fields.items():
            is_table = key in self._tables or (isinstance(value, list) and value and isinstance(value[0], Record))
            setattr(self, key, Records(value) if is_table else value)
        self._keys, self._words = list(fields), words.rstrip()

    @classmethod
    def _of(cls, outcome: _Outcome, origin: Origin = NOWHERE, **learned: Any) -> Self:
        fields = parsed(outcome, origin)
        fields.update({key: origin.places(fields[key]) for key in LINE_KEYS if key in fields})
        result = cls({key: value for key, value in fields.items() if key not in learned}, origin.reworded(outcome[1]))
        vars(result).update(learned)
        return result

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def __repr__(self) -> str:
        return self._words

    def to_dict(self) -> dict[str, Any]:
        """The figures, without the machine or the model."""
        return {key: plain(getattr(self, key)) for key in self._keys}

    def to_pandas(self) -> Any:
        """The figures as a pandas DataFrame of one row. An attribute that is a table has this method too."""
        return Records([Record(self.to_dict())]).to_pandas()

    def to_polars(self) -> Any:
        """The same as a polars DataFrame."""
        return Records([Record(self.to_dict())]).to_polars()
