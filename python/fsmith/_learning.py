"""Learning from labelled strings or traces."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _data, _native
from ._data import Data, Path
from ._machine import Machine
from ._models import native_of
from ._results import Record, Result, parsed
from ._running import Call, Progress, Time, counts, keywords

if TYPE_CHECKING:
    from ._native import _Search


class Learned(Result):
    """A machine, and how far to trust it.

    `suspects` has the positions of the strings whose labels it disputes, or for a file, their lines. `estimate` has its
    `accuracy` on new strings, where there is a sound one.
    """

    machine: Machine
    states: int
    suspects: list[int]
    train_accuracy: float
    proved_minimal: bool
    estimate: Record | None
    advice: list[str]


def prepare(
    strings: Data, labels: Data, hint: Machine | Path | None, checkpoint: Path | None, settings: dict[str, Any]
) -> tuple[_data.Sample, _Search]:
    native = None if hint is None else native_of(hint, "hint")
    reading = _data.take_reading(settings, *_data.SAMPLE_KEYS)
    if isinstance(hint, Machine):
        reading.setdefault("kind", hint.kind)
    return _data.sample(strings, labels, reading), (keywords(settings), native, checkpoint)


def learn(
    strings: Data,
    labels: Data = None,
    *,
    time: Time = None,
    seed: int = 0,
    hint: Machine | Path | None = None,
    cautious: bool = False,
    checkpoint: Path | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Learned:
    """Learns a small machine from labelled strings, even if some of the labels are wrong.

    A string is a str, or a list of symbols. A str is split at spaces if any has one, and otherwise into characters,
    unless ``symbols=`` is "chars" or "words". Labels that mean yes and no give a DFA, other labels a Moore machine, and a
    list of outputs for each string a Mealy machine. ``kind=`` overrides that.

    Without `labels`, give a path, a list of pairs, a dict or a frame. A frame has the columns `string` and `label`, or
    `id`, `input` and `output` with a row for each step. Keywords of those names choose others.

    The run ends when more search has stopped paying, or after `time`, which is 60 seconds by default. `hint` is a partial
    or partly wrong machine to start from. A `cautious` DFA rejects what no accepted string supports. `checkpoint` is a
    folder in which the run is saved, and from which it resumes. Further keywords are the settings of the command's
    config file, such as ``noise=0.1``, ``max_states=20``, ``method="exact"`` and ``rounds=5``.

    >>> import fsmith
    >>> strings = [format(number, "b") for number in range(200)]
    >>> labels = [number % 3 == 0 for number in range(200)]
    >>> labels[77] = True
    >>> learned = fsmith.learn(strings, labels, rounds=3)
    >>> learned.machine.states, learned.suspects
    (3, [77])
    """
    sample, search = prepare(strings, labels, hint, checkpoint, {**settings, "time": time, "seed": seed})
    return Call(progress, threads, origin=sample.origin).run(
        lambda control: _native.learn(control, sample.native, sample.origin.name, search, cautious),
        lambda outcome: Learned._of(outcome, sample.origin, machine=Machine._of(outcome, sample.values)),
    )


def suggest(
    strings: Data,
    labels: Data = None,
    *,
    count: int = 10,
    hint: Machine | Path | None = None,
    checkpoint: Path | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> list[Any]:
    """Up to `count` strings that are most worth labelling next, since the best rival machines disagree on them.

    It takes what `learn` takes. The strings are lists of symbols if the given ones are. There are none if no rival is as
    good as the best machine.

    >>> import fsmith
    >>> len(fsmith.suggest(["a", "b", "ab", "ba", "aab"], [1, 0, 0, 1, 0], count=2))
    2
    """
    counts(count=count)
    sample, search = prepare(strings, labels, hint, checkpoint, settings)

    def finish(outcome: Any) -> list[Any]:
        found = parsed(outcome, sample.origin)
        if sample.is_text:
            return list(found.strings)
        return [[sample.values.inputs.get(name, name) for name in names] for names in found.symbols]

    return Call(progress, threads, origin=sample.origin).run(
        lambda control: _native.suggest(control, sample.native, sample.origin.name, search, count), finish
    )
