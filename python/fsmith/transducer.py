"""Rules with memory from pairs of strings: subsequential transducers.

>>> import fsmith, itertools
>>> words = ["".join(word) for length in range(1, 5) for word in itertools.product("ad", repeat=length)]
>>> devoiced = [(word, word[:-1] + "t" if word.endswith("d") else word) for word in words]
>>> fsmith.transducer.learn(devoiced).machine.predict(["dadad"])
['dadat']
"""

from __future__ import annotations

from typing import Any

from . import _data, _native
from ._data import Data, Path
from ._machine import Comparison, compare
from ._models import Graph, translate
from ._results import Result
from ._running import Call, Progress, keywords

__all__ = ["LearnedTransducer", "Transducer", "learn"]


class Transducer(Graph, family="transducer"):
    """A machine that writes a string for each string."""

    def predict(self, strings: Data) -> list[str | None]:
        """The output of each string, written as those of the pairs were. It is None for one with an unknown symbol."""
        return translate(self, strings)

    def evaluate(self, pairs: Data, **reading: Any) -> Result:
        """The `accuracy` on some pairs. `wrong_lines` has the mistakes."""
        reading = {**self._facts.splits, **_data.only_reading(reading, *_data.PAIRS_KEYS)}
        native, origin = _data.read_pairs(pairs, reading, True)
        return Call().run(
            lambda _: _native.transducer_evaluate(self._native, native, origin.name),
            lambda outcome: Result._of(outcome, origin),
        )

    def diff(self, other: Transducer | Path) -> Comparison:
        """A shortest string for which the two write different outputs."""
        return compare(self, other)


class LearnedTransducer(Result):
    """A transducer. `suspects` has the positions of the pairs that it does not give, or a file's lines."""

    machine: Transducer
    states: int
    suspects: list[int]
    train_accuracy: float


def learn(pairs: Data, *, threads: int | None = None, progress: Progress = None, **settings: Any) -> LearnedTransducer:
    """Learns a small transducer from pairs in any form that `fsmith.morphism` takes, even if some are wrong.

    Each side is split at spaces if any of its strings has one, and otherwise into characters. The settings are
    ``noise=``, ``max_states=``, ``time=``, ``rounds=`` and ``seed=``.
    """
    native, origin = _data.read_pairs(pairs, _data.take_reading(settings, *_data.PAIRS_KEYS), True)
    own = keywords(settings)
    return Call(progress, threads).run(
        lambda control: _native.transducer_learn(control, native, own),
        lambda outcome: LearnedTransducer._of(outcome, origin, machine=Transducer._of(outcome)),
    )
