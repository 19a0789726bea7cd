"""What all machines and models share: files, pickling, and for those with states, pictures and graphs."""

from __future__ import annotations

import json
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from . import _data, _native
from ._data import Data, Path, Values
from ._messages import NOWHERE, warn
from ._results import Record, Records, parsed
from ._running import counts, interruptibly, read

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import _Outcome


class Model:
    """Something learned. It does not change, and can be shared between threads."""

    _family: ClassVar[str]
    _families: ClassVar[dict[str, type[Model]]] = {}

    def __init_subclass__(cls, family: str | None = None) -> None:
        if family:
            cls._family, Model._families[family] = family, cls

    def __init__(self, native: _native.Model, values: Values | None = None) -> None:
        if not isinstance(native, _native.Model):
            raise TypeError(f"a {type(self).__name__} is not made directly; learn one, or call fsmith.load")
        self._native, self._values = native, values or Values({}, {})

    @classmethod
    def _of(cls, outcome: _Outcome, values: Values | None = None) -> Self:
        assert outcome[3] is not None
        return cls(outcome[3], values)

    @cached_property
    def _facts(self) -> Any:
        return json.loads(self._native.facts(), object_hook=Record)

    def __getstate__(self) -> tuple[bytes, dict[str, Any], dict[str, Any]]:
        return self._native.to_bytes(), *self._values

    def __setstate__(self, state: tuple[bytes, dict[str, Any], dict[str, Any]]) -> None:
        self._native, self._values = _native.Model.from_bytes(self._family, state[0]), Values(*state[1:])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._native.to_bytes() == other._native.to_bytes()

    def __hash__(self) -> int:
        return hash(self._native.to_bytes())

    def save(self, path: Path) -> None:
        """Writes a file that `fsmith.load` and the command read. A failure leaves any earlier file whole."""
        warn(interruptibly(self._native.save, path, (None, None, None, False)))


def native_of(model: object, name: str) -> _native.Model:
    """The native half of a model, which may be given as the path of its file."""
    if _data.is_path(model):
        model = load(model)
    if not isinstance(model, Model):
        advice = "give its attribute `machine`" if hasattr(model, "machine") else "give one of fsmith's machines"
        raise TypeError(f"{name} is of type {type(model).__name__}; {advice}")
    return model._native


def translate(model: Model, strings: Data) -> list[Any]:
    """The output of a morphism or a transducer for each string."""
    written = [_data.spaced(string, "a string") for string in _data.as_list(strings, "strings")]
    return list(parsed(interruptibly(_native.translate, model._native, written)))


class Graph(Model):
    """A model with states and arcs. It prints as a table, and draws itself in a notebook."""

    @property
    def states(self) -> int:
        """The number of states."""
        return int(self._facts.size)

    @property
    def inputs(self) -> list[Any]:
        """The input symbols."""
        return [self._input(name) for name in self._facts.inputs]

    def _input(self, name: str) -> Any:
        return self._values.inputs.get(name, name)

    def _output(self, name: str | None) -> Any:
        return None if name is None else self._values.outputs.get(name, name)

    def _state_fields(self, state: Record) -> dict[str, Any]:
        if "accepting" in state:
            return {"accepting": state.accepting}
        return {"output": self._output(state.output)} if "output" in state else {}

    def _parts(self) -> tuple[dict[str, dict[str, Any]], str, Records]:
        """Each state's fields under its name, the name of the start, and the arcs."""
        stored, uses = self._native.graph()
        machine, arcs = json.loads(stored, object_hook=Record), Records()
        for state in machine.states:
            for column, (name, target) in enumerate(zip(machine.inputs, state.next, strict=True)):
                if target is not None:
                    arc = Record(source=state.name, input=self._input(name), target=machine.states[target].name)
                    arc.update({"output": self._output(state.outputs[column])} if "outputs" in state else {})
                    arc.update({} if uses[len(arcs)] is None else {"count": uses[len(arcs)]})
                    arcs.append(Record(arc, guessed=name in state.get("guessed", ())))
        states = {state.name: self._state_fields(state) for state in machine.states}
        return states, machine.states[machine.start].name, arcs

    @property
    def arcs(self) -> Records:
        """A record for each arc: `source`, `input`, `target`, any `output` and `count`, and whether it is `guessed`."""
        return self._parts()[2]

    def to_pandas(self) -> Any:
        """The arcs as a pandas DataFrame."""
        return self.arcs.to_pandas()

    def to_polars(self) -> Any:
        """The arcs as a polars DataFrame."""
        return self.arcs.to_polars()

    def to_networkx(self) -> Any:
        """A networkx MultiDiGraph, whose edges have the fields of `arcs`. Its attribute `start` names the start."""
        states, start, arcs = self._parts()
        graph = import_module("networkx").MultiDiGraph(start=start)
        graph.add_nodes_from((name, {**fields, "initial": name == start}) for name, fields in states.items())
        for arc in arcs:
            graph.add_edge(arc.pop("source"), arc.pop("target"), **arc)
        return graph

    def export(
        self,
        form: str,
        *,
        focus: str | None = None,
        depth: int | None = None,
        min_count: int | None = None,
        full: bool = False,
    ) -> str:
        """The text of a file of this form: "dot", "att", "svg" or "mmd", and for most machines "py", "rs" or "c".

        A DFA has "regex" too. A picture shows the states within `depth` steps of `focus`, and the arcs that were taken
        at least `min_count` times. With `full`, it folds nothing into a legend.
        """
        counts(depth=depth, min_count=min_count)
        if form == "json" and self._family != "machine":
            return self._native.to_bytes().decode()
        return interruptibly(self._native.write, form, (focus, depth, min_count, full))

    def save(
        self,
        path: Path,
        *,
        focus: str | None = None,
        depth: int | None = None,
        min_count: int | None = None,
        full: bool = False,
    ) -> None:
        """Writes the form that the extension names: .json, which keeps everything, or one of those of `export`."""
        counts(depth=depth, min_count=min_count)
        warn(interruptibly(self._native.save, path, (focus, depth, min_count, full)))

    def __str__(self) -> str:
        return self._native.table().rstrip()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.states} states, {len(self.inputs)} inputs>"

    def _repr_svg_(self) -> str | None:
        picture = interruptibly(self._native.picture)
        return None if picture.startswith("<p") else picture


def load(path: Path, *, kind: str | None = None, encoding: str | None = None) -> Any:
    """Reads a machine of any kind, a network, a morphism or a letter-to-sound model. The content tells which.

    A machine may be JSON, DOT or AT&T text. `kind` is "dfa", "moore" or "mealy", where such text leaves doubt.

    >>> import fsmith
    >>> fsmith.Machine.from_regex("a*b").save("machine.dot")
    >>> fsmith.load("machine.dot").predict(["aab", "aba"])
    [True, False]
    """
    reading = _data.take_reading({"kind": kind, "encoding": encoding}, "kind")
    native = read(NOWHERE, _native.Model.load, path, _data.options(reading))
    return Model._families[native.family()](native)
