"""Learning and testing a running system."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from . import _data, _native
from ._data import Data, Path, Values
from ._machine import Machine
from ._models import native_of
from ._results import Records, Result
from ._running import Call, Progress, Time, counts

if TYPE_CHECKING:
    from ._native import _Outcome

T = TypeVar("T")


class Probed(Result):
    """The machine of a system, with what it cost and how well it was tested."""

    _tables = ("flaky_inputs",)
    machine: Machine
    states: int
    inputs_sent: int
    resets: int
    extra_states_checked: int | None
    flaky_answers: int
    ending: str


class Tested(Result):
    """Whether a system `conforms` to a machine, which is None if the tests did not finish, and its `failures`."""

    _tables = ("failures", "flaky_inputs")
    conforms: bool | None
    failures: Records


class Adapter:
    """Any system, as the library calls it: by the names of inputs and outputs."""

    def __init__(self, system: Any, inputs: dict[str, Any], kind: str, call: Call) -> None:
        self.system, self.kind, self.call, self.values = system, kind, call, Values(inputs, {})
        self.is_sul = all(hasattr(system, method) for method in ("pre", "step", "post"))
        self.is_function = is_function(system)
        if not (self.is_sul or self.is_function or (hasattr(system, "reset") and hasattr(system, "step"))):
            raise TypeError(
                f"system is of type {type(system).__name__}; give an object with reset() and step(input), "
                "an AALpy SUL, or a function of a whole string"
            )
        self.takes_text = all(isinstance(symbol, str) and len(symbol) == 1 for symbol in inputs.values())
        self.is_open = False
        self.history: list[Any] = []
        # The library puts here what a method raised.
        self.error: BaseException | None = None

    def reset(self) -> None:
        if self.kind == "mealy":
            self._restart()

    def _restart(self) -> Any:
        self.close()
        self.history, self.is_open = [], self.is_sul
        return None if self.is_function else self.system.pre() if self.is_sul else self.system.reset()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.system.post()

    def _ask(self, word: list[Any]) -> Any:
        return self.system("".join(word) if self.takes_text else list(word))

    def step(self, name: str) -> str:
        if not self.is_function:
            return self._named(self.system.step(self.values.inputs[name]))
        self.history.append(self.values.inputs[name])
        output = self._ask(self.history)
        return self._named(output[-1] if isinstance(self.system, Machine) and self.system.kind == "mealy" else output)

    def label(self, names: list[str]) -> str:
        word = [self.values.inputs[name] for name in names]
        if self.is_function:
            return self._named(self._ask(word))
        output = self._restart()
        # A SUL gives the label of the empty string on a step with no input.
        for symbol in word or ([None] if self.is_sul else []):
            output = self.system.step(symbol)
        if output is None and not word and not self.is_sul:
            raise ValueError("reset() gave None; for a DFA or a Moore machine, return the label of the empty string")
        return self._named(output)

    def _named(self, output: Any) -> str:
        self.call.show_progress()
        name = str(output)
        if self.kind == "dfa":
            # A function may answer with a match or None.
            names = _data.as_yes_or_no([output]) if isinstance(output, str | int | float) else [str(int(bool(output)))]
            if names is None:
                raise ValueError(f"the system gave {output!r}, which is neither yes nor no; pass kind='moore'")
            return names[0]
        self.values.outputs.setdefault(name, output)
        return name

    def run(self, job: Callable[[], _Outcome], finish: Callable[[_Outcome], T]) -> T:
        outcome = None
        try:
            outcome = job()
        except Exception:
            if self.error is None:
                raise
        finally:
            self.call.clear_progress()
            # A system that has failed may fail again, and the first exception tells more.
            with suppress(*([Exception] if self.error else [])):
                self.close()
        if self.error is not None:
            if isinstance(self.error, KeyboardInterrupt):
                vars(self.error)["result"] = outcome and finish(outcome)
            raise self.error
        assert outcome is not None
        return finish(outcome)


def is_function(system: Any) -> bool:
    return callable(system) and not hasattr(system, "step")


def asking(system: Any, checkpoint: Path | None, **bounds: int | None) -> dict[str, Any]:
    counts(**bounds)
    name = getattr(system, "__qualname__", type(system).__qualname__)
    return {"max_states": None, **bounds, "checkpoint": checkpoint, "name": name}


def probe(
    system: Any,
    inputs: Data,
    budget: int | None = None,
    *,
    kind: str | None = None,
    extra_states: int | None = None,
    patience: int | None = None,
    max_states: int | None = None,
    hint: Machine | Path | None = None,
    checkpoint: Path | None = None,
    time: Time = None,
    seed: int = 0,
    progress: Progress = None,
) -> Probed:
    """Learns a machine from a running system, by asking it.

    `system` has ``reset()`` and ``step(input)``, or is an AALpy SUL, and gives a Mealy machine. A function of a whole
    string gives a DFA. It gets a str if each input is one character, and otherwise a list. `kind` overrides those.
    Outputs are told apart by their `str`. The system is called only on this thread, and what it raises is raised here.

    `budget` caps the inputs plus the resets. `extra_states` runs a suite that finds every difference unless the system
    has more than so many further states. Random tests end when a cost of `patience` has found nothing. A system with over
    `max_states` is taken for infinite. `hint` is a machine that it resembles, and `checkpoint` a folder that keeps its
    answers for a later run.

    >>> import fsmith
    >>> class Door:
    ...     def reset(self):
    ...         self.knocks = 0
    ...     def step(self, input):
    ...         self.knocks = self.knocks + 1 if input == "knock" else 0
    ...         return "open" if self.knocks >= 3 else "shut"
    >>> machine = fsmith.probe(Door(), ["knock", "leave"]).machine
    >>> machine.states, machine(["knock", "knock", "knock"])
    (3, ['shut', 'shut', 'open'])
    """
    kind = kind or (system.kind if isinstance(system, Machine) else "dfa" if is_function(system) else "mealy")
    adapter = Adapter(system, _data.alphabet(inputs, "inputs"), kind.lower(), Call(progress, time=time))
    bounds = {"budget": budget, "extra_states": extra_states, "patience": patience, "max_states": max_states}
    own, native = asking(system, checkpoint, seed=seed, **bounds), None if hint is None else native_of(hint, "hint")
    return adapter.run(
        lambda: _native.probe(adapter.call.control, adapter, list(adapter.values.inputs), kind, native, own),
        lambda outcome: Probed._of(outcome, machine=Machine._of(outcome, adapter.values)),
    )


def test(
    machine: Machine | Path,
    system: Any,
    budget: int | None = None,
    *,
    extra_states: int | None = None,
    patience: int | None = None,
    checkpoint: Path | None = None,
    time: Time = None,
    seed: int = 0,
    progress: Progress = None,
) -> Tested:
    """Holds a running system to a machine, and gives the shortest strings on which it fails. See `probe` for the rest.

    >>> import fsmith
    >>> tested = fsmith.test(fsmith.Machine.from_regex("(a|b)*b"), lambda string: "b" in string)
    >>> tested.conforms, tested.failures[0].string
    (False, 'ba')
    """
    own = machine if isinstance(machine, Machine) else Machine(native_of(machine, "machine"))
    adapter = Adapter(system, _data.alphabet(own.inputs, "inputs"), own.kind, Call(progress, time=time))
    bounds = asking(system, checkpoint, budget=budget, extra_states=extra_states, patience=patience, seed=seed)
    return adapter.run(lambda: _native.test(adapter.call.control, adapter, own._native, bounds), Tested._of)


# Or pytest would collect them wherever they are imported.
vars(test)["__test__"] = False
setattr(Tested, "__test__", False)  # noqa: B010
