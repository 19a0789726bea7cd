"""Logs that have no labels."""

from __future__ import annotations

from typing import Any

from . import _data, _native
from ._data import Data, Path, Values
from ._machine import Comparison, Machine, compare
from ._messages import Origin
from ._models import Graph
from ._results import Record, Records, Result, parsed
from ._running import Call, Progress, Time, counts, interruptibly, keywords, read

LOG_KEYS = ("id", "event", "order", "pattern", "lifecycle", "symbols", "format")


def read_log(
    traces: Data, reading: dict[str, Any], model: _native.Model | None = None, events: dict[str, Any] | None = None
) -> tuple[_native.Log, Origin]:
    """`events` gets the Python value behind each name, where a list has events that are not text."""
    options = _data.options(reading)
    if _data.is_path(traces):
        origin = Origin(str(traces))
        return read(origin, _native.Log.read, traces, options, model), origin
    if _data.is_frame(traces) and not has_trace_column(traces, reading):
        # As a table, it finds its columns and sorts its dates as a file does.
        is_pandas = hasattr(traces, "to_csv")
        table = traces.to_csv(index=False, float_format=_data.cell) if is_pandas else traces.write_csv()
        origin = Origin("frame", 2)
        return read(origin, _native.Log.parse, table, options, model), origin
    if unused := reading.keys() - {"symbols"}:
        raise TypeError(f"{min(unused).removesuffix('_column')}= is for a file or a frame of events; leave it out")
    listed = _data.as_list(traces["trace"] if _data.is_frame(traces) else traces, "traces")
    events = {} if events is None else events
    log = _native.Log.of(listed, options, events)
    _data.refuse_missing(events)
    return log, Origin("traces", 1)


def has_trace_column(frame: Data, reading: dict[str, Any]) -> bool:
    return {"trace"} <= set(frame.columns) <= {"trace", "id"} and "event_column" not in reading


def restore_ids(rows: Records, traces: Data, reading: dict[str, Any]) -> None:
    """The library has ids as text, and numbers the traces of a list from 1."""
    if _data.is_path(traces):
        return
    if not _data.is_frame(traces) or has_trace_column(traces, reading):
        own = _data.as_list(traces["id"], "ids") if "id" in getattr(traces, "columns", ()) else None
        for row in rows:
            row["id"] = int(row.id) - 1 if own is None else own[int(row.id) - 1]
        return
    for column in sorted(traces.columns, key=lambda name: name != reading.get("id_column")):
        distinct = _data.as_list(traces[column].unique(), "ids")
        values = {name: value for value in distinct for name in (str(value), _data.cell(value))}
        if all(row.id in values for row in rows):
            for row in rows:
                row["id"] = values[row.id]
            return


class StochasticMachine(Graph, family="stochastic"):
    """The model of a log. Its methods take traces in any form that `learn_log` takes, and read them as its own were."""

    @property
    def rules(self) -> Records:
        """The counting rules that nearly every trace keeps, each with its `support` and its `exceptions`."""
        return Records(self._facts.rules)

    def score(
        self,
        traces: Data,
        *,
        false_alarms: float = 0.001,
        top: int | None = None,
        threads: int | None = None,
        **reading: Any,
    ) -> Records:
        """A record for each trace: `id`, `events`, `bits`, `surprise`, `anomalous`, `step` and `reason`.

        The id of a trace in a list is its position. `step` is its least likely one, counted from 1. A share
        `false_alarms` of usual traces is called anomalous. `top` keeps only the strangest, the strangest first.
        """
        counts(top=top)
        reading = _data.only_reading(reading, *LOG_KEYS)
        log, origin = read_log(traces, reading, self._native)
        rows = Call(threads=threads).run(
            lambda control: _native.log_score(control, self._native, log, origin.name, false_alarms, top),
            lambda outcome: Records(parsed(outcome).scores),
        )
        restore_ids(rows, traces, reading)
        return rows

    def predict(self, traces: Data, *, nbest: int = 1, threads: int | None = None, **reading: Any) -> list[Records]:
        """For each trace, the `nbest` likeliest things to come next: an `event`, or None for the end, with its `probability`."""
        counts(nbest=nbest)
        log, origin = read_log(traces, _data.only_reading(reading, *LOG_KEYS), self._native)
        found = Call(threads=threads).run(
            lambda control: _native.log_predict(control, self._native, log, origin.name, nbest), parsed
        )
        return [Records(Record(row, event=self._input(row.event)) for row in it.next) for it in found.predictions]

    def evaluate(self, traces: Data, *, threads: int | None = None, **reading: Any) -> Result:
        """The `bits_per_event` and the `next_event_accuracy` on traces that it has not seen."""
        log, origin = read_log(traces, _data.only_reading(reading, *LOG_KEYS), self._native)
        return Call(threads=threads).run(
            lambda control: _native.log_evaluate(control, self._native, log, origin.name), Result._of
        )

    def generate(self, count: int = 1000, *, seed: int = 0) -> list[list[Any]]:
        """Random traces, as common as they were in the log."""
        counts(count=count, seed=seed)
        traces = parsed(interruptibly(_native.log_generate, self._native, count, seed))
        return [[self._input(name) for name in trace] for trace in traces]

    def diff(self, other: StochasticMachine | Path) -> Comparison:
        """The places at which the two expect different things, the largest difference first."""
        return compare(self, other)

    def to_dfa(self, threshold: float) -> Machine:
        """The DFA of the traces in which no step costs more than `threshold` bits."""
        return Call().run(
            lambda control: _native.log_validator(control, self._native, threshold),
            lambda native: Machine(native, self._values),
        )


class LearnedLog(Result):
    """The model of a log, with its counting `rules` and what traces that were held out cost."""

    _tables = ("rules",)
    machine: StochasticMachine
    states: int
    rules: list[Record]
    held_out_bits_per_event: float | None


def learn_log(
    traces: Data,
    *,
    id: str | None = None,
    event: str | None = None,
    order: str | None = None,
    time: Time = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> LearnedLog:
    """Learns how the traces of a log usually go, so that its machine can rank what is strange.

    `traces` is a list in which each is a list of events, or a str with spaces between them. Or it is a frame with a row
    for each event, whose columns `id`, `event` and `order` name unless they have usual names. Or it is the path of any
    log that the command reads, where ``pattern=`` parses raw lines. ``max_states=`` and ``rounds=`` bound the search.

    >>> import fsmith
    >>> usual = [["open", "read", "close"], ["open", "close"], ["open", "read", "read", "close"]] * 100
    >>> model = fsmith.learn_log(usual).machine
    >>> [row.anomalous for row in model.score([["open", "close"], ["open", "read"]])]
    [False, True]
    """
    settings.update(id=id, event=event, order=order, time=time, seed=seed)
    values = Values({}, {})
    log, _ = read_log(traces, _data.take_reading(settings, *LOG_KEYS), events=values.inputs)
    own = keywords(settings)
    return Call(progress, threads).run(
        lambda control: _native.log_learn(control, log, own),
        lambda outcome: LearnedLog._of(outcome, machine=StochasticMachine._of(outcome, values)),
    )
