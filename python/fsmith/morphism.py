"""Letter-by-letter rules from pairs of strings that are not aligned.

Pairs are a list of (input, output), a dict, a frame with the columns `input` and `output`, or a path. An input is split
as in `fsmith.learn`. An output is a list of symbols, or has spaces between them unless ``output_symbols="chars"``.

>>> import fsmith
>>> fitted = fsmith.morphism.fit([("соль", "s o l"), ("лес", "l e s"), ("ось", "o s")])
>>> fitted.total_loss, fitted.morphism.predict(["лось"])
(0, [['l', 'o', 's']])
"""

from __future__ import annotations

from typing import Any

from . import _data, _native
from ._data import Data
from ._messages import Origin
from ._models import Model, translate
from ._results import Record, Records, Result
from ._running import Call, Progress, Time, keywords

__all__ = ["Checked", "Fitted", "Morphism", "check", "fit"]


class Morphism(Model, family="morphism"):
    """A rule for each symbol, or for each window of symbols. `save` writes JSON, or a transducer as .att."""

    @property
    def rules(self) -> dict[str, list[str]]:
        """The output symbols of each window."""
        return dict(self._facts.rules)

    def predict(self, strings: Data) -> list[list[str]]:
        """The output symbols of each string. One that no rule covers is a ValueError."""
        return translate(self, strings)

    def _rows(self) -> Records:
        return Records(Record(window=window, output=output) for window, output in self.rules.items())

    def to_pandas(self) -> Any:
        """The rules as a pandas DataFrame."""
        return self._rows().to_pandas()

    def to_polars(self) -> Any:
        """The rules as a polars DataFrame."""
        return self._rows().to_polars()

    def __str__(self) -> str:
        return self._native.table().rstrip()

    def __repr__(self) -> str:
        return f"<Morphism: {len(self.rules)} rules>"


class Fitted(Result):
    """The best morphism found. `wrong_lines` has the positions of the pairs that it does not give, or a file's lines."""

    morphism: Morphism
    total_loss: int
    lower_bound: int
    optimal: bool
    wrong_lines: list[int]


class Checked(Result):
    """Whether a morphism gives every pair, which is None if time ran out. If none does, `lines` has pairs that clash."""

    consistent: bool | None
    morphism: Morphism | None


def prepare(pairs: Data, settings: dict[str, Any]) -> tuple[_native.Pairs, Origin, str]:
    native, origin = _data.read_pairs(pairs, _data.take_reading(settings, *_data.PAIRS_KEYS), False)
    return native, origin, keywords({"class": "any", **settings} if settings.get("longest") else settings)


def fit(
    pairs: Data,
    *,
    loss: str = "zero-one",
    time: Time = 60,
    threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Fitted:
    """Finds the morphism with the least total `loss`: "zero-one" for wrong pairs, or "edit" for edit distance.

    ``class_=`` says how long an image may be: "very-fine", "fine" (the default), "up-to-two" or "any". ``window=`` is the
    odd number of symbols that a rule sees. There are also ``longest=``, ``method=``, ``budget=`` and ``seed=``.
    """
    native, origin, own = prepare(pairs, settings)
    return Call(progress, threads, time).run(
        lambda control: _native.morphism_fit(control, native, loss, own),
        lambda outcome: Fitted._of(outcome, origin, morphism=Morphism._of(outcome)),
    )


def check(
    pairs: Data, *, time: Time = 60, threads: int | None = None, progress: Progress = None, **settings: Any
) -> Checked:
    """Finds a morphism that gives every pair, or proves that there is none. It takes ``class_=``, ``longest=`` and ``window=``.

    >>> check([("ab", "x y"), ("b", "y"), ("a", "z")]).consistent
    False
    """
    native, origin, own = prepare(pairs, settings)
    return Call(progress, threads, time).run(
        lambda control: _native.morphism_check(control, native, origin.name, own),
        lambda outcome: Checked._of(outcome, origin, morphism=outcome[3] and Morphism._of(outcome)),
    )
