"""Machines from any recurrent network."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import _data, _native
from ._data import Data, Path, Values
from ._machine import Machine
from ._results import Records, Result
from ._running import Call, Progress, keywords

if TYPE_CHECKING:
    from ._native import _Outcome


class Picture(str):
    """SVG text, which draws itself in a notebook."""

    def _repr_svg_(self) -> str:
        return str(self)


class Extracted(Result):
    """The machine in a network, and how closely it follows the network.

    `fidelity` is the share of fresh strings on which the two agree, where rare labels count about as much as common ones.
    `plain_fidelity` is that on strings drawn with no regard to their labels. Both are means over `by_length`, and None if
    nothing could be measured. `disagreements` has the shortest found, each with its `string`, its `symbols`, and the labels
    of the `network` and the `machine`. `points` has some of the network's states in a plane, with `cluster` and `state`.
    """

    _tables = ("by_length", "disagreements", "points")
    machine: Machine
    states: int
    clusters: int
    fidelity: float | None
    plain_fidelity: float | None
    by_length: Records
    disagreements: Records
    points: Records
    advice: list[str]
    _plot: str

    def plot(self, path: Path | None = None) -> Picture:
        """The network's states with their clusters, as SVG that draws itself in a notebook. `path` gets it too."""
        if path is not None:
            with open(path, "w", encoding="utf-8") as file:
                file.write(self._plot)
        return Picture(self._plot)


def extracted(outcome: _Outcome, values: Values) -> Extracted:
    machine = Machine._of(outcome, values)
    if machine.kind == "dfa":
        labels = list(values.outputs.values())
        values.outputs.clear()
        values.outputs.update(zip(_data.as_yes_or_no(labels) or (), labels, strict=False))
    result = Extracted._of(outcome, machine=machine)
    result._plot = vars(result).pop("plot")
    result._keys = [key for key in result._keys if key not in ("plot", "points")]
    for row in result.disagreements:
        row.update(network=machine._output(row.network), machine=machine._output(row.machine))
        row.update(symbols=[machine._input(name) for name in row.symbols])
    return result


class Network:
    """The user's functions, as the library calls them: on the bytes of doubles."""

    def __init__(self, initial: Any, step: Callable[..., Any], output: Callable[..., Any], values: Values) -> None:
        self.numpy = import_module("numpy")
        self.initial, self._step, self._output, self.values = self.numpy.asarray(initial), step, output, values
        self.symbols, self.dtype = list(values.inputs.values()), self.initial.dtype
        if self.dtype.kind not in "biuf":
            raise TypeError(f"initial holds {self.dtype}; give an array of numbers")

    def _states(self, packed: bytes) -> Any:
        return self.numpy.frombuffer(packed).reshape(-1, *self.initial.shape).astype(self.dtype)

    def step(self, packed: bytes, symbol: int) -> bytes:
        states = self._states(packed)
        following = self.numpy.asarray(self._step(states, self.symbols[symbol]))
        if following.shape != states.shape:
            raise ValueError(f"step gave the shape {following.shape} for states of the shape {states.shape}; keep it")
        # A start of whole numbers may be followed by fractions.
        if not self.numpy.can_cast(following.dtype, self.dtype, "same_kind") or self.dtype.kind != "f":
            self.dtype = self.numpy.promote_types(self.dtype, following.dtype)
        return bytes(following.astype(float).tobytes())

    def outputs(self, packed: bytes) -> tuple[list[str], list[int]]:
        states = self._states(packed)
        labels = self.numpy.asarray(self._output(states))
        if labels.shape not in ((len(states),), (len(states), 1)):
            raise ValueError(f"output gave the shape {labels.shape} for {len(states)} states; give one label for each")
        if labels.dtype.kind == "f" and self.numpy.isnan(labels).any():
            raise ValueError("output gave NaN; give a label for each state")
        if labels.dtype.kind == "f" and (labels != labels.round()).any():
            raise ValueError("output gave fractions; give the network's decisions, as in `logits > 0`, not its scores")
        listed = labels.ravel().tolist()
        places = {label: place for place, label in enumerate(dict.fromkeys(listed))}
        self.values.outputs.update({str(label): label for label in places})
        return [str(label) for label in places], [places[label] for label in listed]


def extract(
    initial: Any,
    step: Callable[[Any, Any], Any],
    output: Callable[[Any], Any],
    alphabet: Data,
    *,
    threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Extracted:
    """Finds the small machine that a recurrent network behaves as. It needs NumPy.

    `initial` is the state before any symbol, an array of the shape (d,). ``step(states, symbol)`` takes an array (n, d)
    and one symbol of `alphabet`, and gives the next states. ``output(states)`` gives n labels. Both are called only on
    this thread, and what they raise is raised here. Labels that mean yes and no give a DFA, and others a Moore machine.

    The settings, with their defaults:

    - ``max_length=20``: the machine is chosen on strings up to this length, and tested on four times that.
    - ``min_length=0``: the labels of shorter strings are ignored.
    - ``simplicity=2``: twice the states must make 2 to this power times fewer mistakes. At 0, fidelity alone counts.
    - ``max_states=None``, ``max_clusters=128``, ``strings=4000``, ``time=25`` and ``seed=0``.

    >>> import fsmith, numpy
    >>> step = lambda states, symbol: numpy.tanh(3 * states) * (-1 if symbol == "1" else 1)
    >>> result = fsmith.extract(numpy.ones(1), step, lambda states: states[:, 0] > 0, "01")
    >>> result.machine.states, result.fidelity, result.disagreements
    (2, 1.0, [])
    """
    values, call, own = Values(_data.alphabet(alphabet, "alphabet"), {}), Call(progress, threads), keywords(settings)
    network = Network(initial, step, output, values)
    start, callbacks = network.initial.astype(float).ravel().tolist(), (network.step, network.outputs)
    forwarded = call.on_caller(callbacks[0]), call.on_caller(callbacks[1])
    return call.run(
        lambda control: _native.distil(control, start, *forwarded, list(values.inputs), own),
        lambda outcome: extracted(outcome, values),
    )


def extract_recorded(
    recording: Path | Mapping[str, Any], *, threads: int | None = None, progress: Progress = None, **settings: Any
) -> Extracted:
    """Finds the machine in a network's recorded states: a .npz file, or a dict of the same arrays.

    `inputs` (strings, steps) holds whole numbers or text, where -1 or "" pads. `states` (strings, steps, units) holds the
    state after each symbol, and `outputs` (strings, steps) its label. With one more step, either starts before the first
    symbol. `outputs` (strings,) labels only whole strings. `lengths` and `alphabet` are optional.

    It takes the settings of `extract`, but the strings and their lengths are those recorded.

    >>> import fsmith, numpy
    >>> inputs = numpy.random.default_rng(0).integers(2, size=(200, 12))
    >>> counts = inputs.cumsum(axis=1) % 3
    >>> fsmith.extract_recorded({"inputs": inputs, "states": numpy.eye(3)[counts], "outputs": counts == 0}).states
    3
    """
    recorded: bytes | Path
    if isinstance(recording, Mapping):
        import_module("numpy").savez(file := io.BytesIO(), **recording)
        recorded = file.getvalue()
    elif _data.is_path(recording):
        recorded = recording
    else:
        raise TypeError(f"recording is of type {type(recording).__name__}; give a path, or a dict of arrays")
    own = keywords(settings)
    return Call(progress, threads).run(
        lambda control: _native.distil_recording(control, recorded, own),
        lambda outcome: extracted(outcome, Values({}, {})),
    )
