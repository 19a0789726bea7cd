"""DFAs, Moore machines and Mealy machines, and what they share with networks."""

from __future__ import annotations

import json
from importlib import import_module
from typing import Any

from . import _data, _native
from ._data import Data, Values
from ._models import Graph, Model, native_of
from ._results import Record, Result, parsed
from ._running import Call, Time, counts, interruptibly


class Comparison(Result):
    """Where two machines differ. It is true if they are known to.

    With a difference it has `string`, `symbols`, and what the `first` and the `second` give. Under ``all=True``, and for
    stochastic machines, it has the table `differences`.
    """

    _tables = ("differences",)
    equivalent: bool | None
    string: str | None = None

    def __bool__(self) -> bool:
        return self.equivalent is False


def compare(first: Model, second: object, all: bool = False, time: Time = None) -> Comparison:
    natives = first._native, native_of(second, "other")
    return Call(time=time).run(lambda control: _native.diff(control, *natives, all), Comparison._of)


class Labeller(Model):
    """A machine or a network that labels strings."""

    @property
    def kind(self) -> str:
        """Where the outputs sit: "dfa", "moore" or "mealy"."""
        return str(self._facts.kind)

    def _output(self, name: str | None) -> Any:
        return None if name is None else self._values.outputs.get(name, name == "1" if self.kind == "dfa" else name)

    def predict(self, strings: Data, **reading: Any) -> list[Any]:
        """The label of each string, as the labels were given. A Mealy machine gives a list of outputs for each.

        `strings` is a list, an array, a Series or a `pathlib.Path`. Past a missing arc or an unknown symbol a DFA
        rejects, and the other kinds give None.
        """
        sample = _data.bare_strings(strings, _data.only_reading(reading, *_data.SAMPLE_KEYS), self._native)
        value = {name: self._output(name) for name in [*self._facts.outputs, None]}
        answers = Call().run(lambda _: _native.predict(self._native, sample.native, sample.origin.name), parsed)
        if self.kind == "mealy":
            return [[value[name] for name in trace] for trace in answers]
        return [value[name] for name in answers]

    def __call__(self, string: Any) -> Any:
        """What `predict` gives for one string."""
        return self.predict([string])[0]

    def evaluate(self, strings: Data, labels: Data = None, **reading: Any) -> Result:
        """The `accuracy` on labelled data, in any form that `fsmith.learn` takes. `wrong_lines` has the mistakes."""
        reading = {"kind": self.kind, **_data.only_reading(reading, *_data.SAMPLE_KEYS)}
        sample = _data.sample(strings, labels, reading, self._native)
        return Call().run(
            lambda _: _native.evaluate(self._native, sample.native, sample.origin.name),
            lambda outcome: Result._of(outcome, sample.origin),
        )

    def diff(self, other: Labeller | _data.Path, *, all: bool = False, time: Time = 10) -> Comparison:
        """A shortest string that tells the two apart, or with `all`, one for each way in which two machines differ.

        Only a comparison with a network can run out of `time`.

        >>> found = Machine.from_regex("a*b").diff(Machine.from_regex("a?b"))
        >>> found.equivalent, found.string, found.first, found.second
        (False, 'aab', True, False)
        """
        second = other if isinstance(other, Labeller) else Labeller(native_of(other, "other"))
        found = compare(self, second, all, time)
        for difference in found.differences if all else [vars(found)] if found else []:
            difference.update(first=self._answer(difference["first"]), second=second._answer(difference["second"]))
        return found

    def _answer(self, answer: Record) -> Any:
        return self._output(answer.label) if "label" in answer else [self._output(name) for name in answer.outputs]


class Machine(Labeller, Graph, family="machine"):
    """A DFA, a Moore machine or a Mealy machine. It prints as a table, and draws itself in a notebook.

    >>> machine = Machine.from_regex("(ab)*")
    >>> machine.kind, machine.states, machine("abab")
    ('dfa', 3, True)
    """

    def __repr__(self) -> str:
        return f"<Machine: {self.kind}, {self.states} states, {len(self.inputs)} inputs>"

    @staticmethod
    def from_regex(pattern: str, alphabet: Data = None) -> Machine:
        """The minimal DFA of the strings that `pattern` matches whole. By default the symbols are those that it names."""
        inputs = {} if alphabet is None else _data.alphabet(alphabet, "alphabet")
        native = interruptibly(_native.from_regex, pattern, None if alphabet is None else list(inputs))
        return Machine(native, Values(inputs, {}))

    def minimise(self) -> Machine:
        """The smallest machine that gives the same outputs."""
        return Machine(interruptibly(self._native.minimised), self._values)

    def generate(
        self,
        count: int = 1000,
        *,
        min_length: int | None = None,
        max_length: int | None = None,
        balanced: bool = False,
        noise: float = 0.0,
        seed: int = 0,
    ) -> tuple[list[str], list[Any]]:
        """Random strings of up to 20 symbols, and their labels, of which a share `noise` is wrong.

        With `balanced`, each label gets as many strings as any other.

        >>> strings, labels = Machine.from_regex("(a|b)*a").generate(100)
        >>> labels == [string.endswith("a") for string in strings]
        True
        """
        counts(count=count, min_length=min_length, max_length=max_length, seed=seed)
        lengths = min_length, max_length
        rows = Call().run(lambda _: _native.generate(self._native, count, lengths, balanced, noise, seed), parsed)
        outputs = [[self._output(name) for name in names] for _, names in rows]
        labels = outputs if self.kind == "mealy" else [own[0] if own else None for own in outputs]
        return [string for string, _ in rows], labels

    def to_aalpy(self) -> Any:
        """The same machine as AALpy's `Dfa`, `MooreMachine` or `MealyMachine`."""
        aalpy = import_module("aalpy.automata")
        machine, state, field = {
            "dfa": (aalpy.Dfa, aalpy.DfaState, "accepting"),
            "moore": (aalpy.MooreMachine, aalpy.MooreState, "output"),
            "mealy": (aalpy.MealyMachine, aalpy.MealyState, None),
        }[self.kind]
        fields, start, arcs = self._parts()
        if self.kind == "dfa" and len(arcs) < self.states * len(self.inputs):
            # AALpy fails at a missing arc, where ours rejects.
            fields, start, arcs = self.minimise()._parts()
        states = {name: state(name, own[field]) if field else state(name) for name, own in fields.items()}
        for arc in arcs:
            states[arc.source].transitions[arc.input] = states[arc.target]
            if self.kind == "mealy":
                states[arc.source].output_fun[arc.input] = arc.output
        converted = machine(states[start], list(states.values()))
        converted.compute_prefixes()
        return converted

    @staticmethod
    def from_aalpy(automaton: Any) -> Machine:
        """The machine of AALpy's `Dfa`, `MooreMachine` or `MealyMachine`."""
        kinds = {"Dfa": "dfa", "MooreMachine": "moore", "MealyMachine": "mealy"}
        kind = next((kinds[base.__name__] for base in type(automaton).__mro__ if base.__name__ in kinds), None)
        if kind is None:
            raise TypeError(f"automaton is of type {type(automaton).__name__}; give one of AALpy's {', '.join(kinds)}")
        symbols = dict.fromkeys(symbol for state in automaton.states for symbol in state.transitions)
        values = Values(_data.alphabet(list(symbols), "inputs"), {})
        numbers = {id(state): number for number, state in enumerate(automaton.states)}
        has_names = len({str(state.state_id) for state in automaton.states}) == len(numbers)

        def named(output: Any) -> str:
            values.outputs[str(output)] = output
            return str(output)

        def stored(state: Any) -> dict[str, Any]:
            targets = [numbers[id(state.transitions[on])] if on in state.transitions else None for on in symbols]
            common = {"name": str(state.state_id) if has_names else None, "next": targets}
            if kind == "mealy":
                outputs = [named(state.output_fun[on]) if on in state.transitions else None for on in symbols]
                return {**common, "outputs": outputs}
            return (
                {**common, "accepting": bool(state.is_accepting)}
                if kind == "dfa"
                else {**common, "output": named(state.output)}
            )

        states, start = [stored(state) for state in automaton.states], numbers[id(automaton.initial_state)]
        fields = {
            "kind": kind,
            "inputs": [*values.inputs],
            "outputs": [*values.outputs],
            "start": start,
            "states": states,
        }
        return Machine(_native.Model.from_bytes("machine", json.dumps(fields).encode()), values)
