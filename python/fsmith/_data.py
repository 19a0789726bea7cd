"""Lists, arrays, frames and paths, as the library takes them. It imports none of NumPy, pandas and polars."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeGuard

from . import _native
from ._messages import Origin
from ._running import read

Path: TypeAlias = str | os.PathLike[str]
# A path, a list, an array, or a pandas or polars Series or DataFrame.
Data: TypeAlias = Any

# Follows the outputs of each trace.
END = object()
COLUMNS = ("id", "event", "order", "string", "label", "input", "output", "word", "phones")


def is_path(data: Data) -> TypeGuard[Path]:
    return isinstance(data, str | os.PathLike)


def is_frame(data: Data) -> bool:
    return hasattr(data, "columns") and (hasattr(data, "to_csv") or hasattr(data, "write_csv"))


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value)) or type(value).__name__ == "NAType"


def refuse_missing(symbols: Mapping[str, Any]) -> None:
    for name, symbol in symbols.items():
        if is_missing(symbol):
            raise ValueError(f"{name} stands among the symbols; give lists of their own lengths, without padding")


def cell(value: Any) -> str:
    """One gap makes pandas hold a column of whole numbers as floats, so 1.0 is written as 1."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def as_list(data: Data, name: str) -> list[Any]:
    """The items of a list, an array, a Series, or a frame of one column."""
    if isinstance(data, list):
        return data
    if is_frame(data):
        if len(data.columns) != 1:
            raise TypeError(f"{name} is a frame of {len(data.columns)} columns; give one of them")
        data = data[data.columns[0]]
    if isinstance(data, str | bytes | Mapping) or not isinstance(data, Iterable):
        raise TypeError(f"{name} is of type {type(data).__name__}; give a list")
    convert = getattr(data, "tolist", None) or getattr(data, "to_list", None)
    return list(convert() if convert else data)


def columns(frame: Data, roles: Sequence[str], reading: Mapping[str, Any]) -> list[list[Any]]:
    """The columns that have these roles: by the names given, by the roles' own, or else in order if that is all."""
    own, names = list(frame.columns), [reading.get(f"{role}_column", role) for role in roles]
    if not set(names) & set(own) and names == list(roles) and len(own) == len(roles):
        names = own
    for role, name in zip(roles, names, strict=True):
        if name not in own:
            raise ValueError(f"the frame has no column {name!r}; name one of {own} with {role}=")
    return [as_list(frame[name], "a column") for name in names]


def take_reading(given: dict[str, Any], *keys: str) -> dict[str, Any]:
    """Takes from keyword arguments those among `keys` that say how to read. `id` is short for `id_column`."""
    reading = {}
    for key in ("encoding", *keys):
        name = f"{key}_column" if key in COLUMNS else key
        for spelling in (name, key):
            if (value := given.pop(spelling, None)) is not None:
                reading[name] = value
    return reading


def only_reading(given: dict[str, Any], *keys: str) -> dict[str, Any]:
    """The same, where there should be no others."""
    reading = take_reading(given, *keys)
    if given:
        raise TypeError(f"unexpected keyword argument {next(iter(given))!r}; expected one of {', '.join(keys)}")
    return reading


def options(reading: Mapping[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in reading.items()}


class Values(NamedTuple):
    """The Python value behind each name of a symbol or an output. The library knows a value by its `str`."""

    inputs: dict[str, Any]
    outputs: dict[str, Any]


def alphabet(symbols: Data, name: str) -> dict[str, Any]:
    """Each symbol under its name. Text is split at spaces, or else into characters."""
    if isinstance(symbols, str):
        symbols = symbols.split() if " " in symbols.strip() else list(symbols)
    elif isinstance(symbols, set | frozenset):
        symbols = sorted(symbols, key=str)
    listed = as_list(symbols, name)
    named = {str(symbol): symbol for symbol in listed}
    if len(named) < len(listed):
        raise ValueError(f"two of the {name} print alike; list each symbol once")
    return named


def as_yes_or_no(labels: Iterable[Any]) -> list[str] | None:
    """A DFA's name for each of `labels`, if they all mean yes or no."""
    names = [str(int(label)) if isinstance(label, int | float) and label in (0, 1) else str(label) for label in labels]
    meanings = _native.yes_or_no(names)
    return None if meanings is None else [str(int(is_yes)) for is_yes in meanings]


LISTED = Origin("strings", 1)
SAMPLE_KEYS = ("kind", "symbols", "format", "string", "label", "id", "input", "output")


class Sample(NamedTuple):
    native: _native.Sample
    origin: Origin
    values: Values
    is_text: bool = True


def bare_strings(strings: Data, reading: dict[str, Any], model: _native.Model) -> Sample:
    """Strings for `model` to label. A str is not taken for a path, since it is more likely one string."""
    if isinstance(strings, os.PathLike):
        return sample_in_file(strings, reading, model, is_labelled=False)
    listed = columns(strings, ["string"], reading)[0] if is_frame(strings) else as_list(strings, "strings")
    native, warnings = _native.Sample.of(listed, [], [], options(reading), model, {})
    LISTED.warn(warnings)
    return Sample(native, LISTED, Values({}, {}))


def sample_in_file(path: Path, reading: dict[str, Any], model: _native.Model | None, is_labelled: bool) -> Sample:
    origin = Origin(str(path))
    return Sample(read(origin, _native.Sample.read, path, options(reading), model, is_labelled), origin, Values({}, {}))


def sample(strings: Data, labels: Data, reading: dict[str, Any], model: _native.Model | None = None) -> Sample:
    """Labelled strings or traces, to learn from or to hold `model` to."""
    if is_path(strings) and labels is None:
        return sample_in_file(strings, reading, model, is_labelled=True)
    values, (strings, labels) = Values({}, {}), strings_and_labels(strings, labels, reading)
    kind, numbers, names = numbered(labels, reading.get("kind"), values.outputs)
    own = options({**reading, "kind": kind})
    native, warnings = _native.Sample.of(strings, numbers, names, own, model, values.inputs)
    refuse_missing(values.inputs)
    LISTED.warn(warnings)
    return Sample(native, LISTED, values, not strings or isinstance(strings[0], str))


def strings_and_labels(strings: Data, labels: Data, reading: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    if labels is not None:
        if is_frame(strings):
            strings = columns(strings, ["string"], reading)[0]
        if getattr(labels, "shape", ())[1:] == (1,) and not is_frame(labels) and reading.get("kind") != "mealy":
            labels = labels[:, 0]
        strings, labels = as_list(strings, "strings"), as_list(labels, "labels")
        if len(strings) != len(labels):
            raise ValueError(f"there are {len(strings)} strings and {len(labels)} labels; give a label for each")
        return strings, labels
    if (
        not is_frame(strings)
        or not {"id_column", "id"} & {*reading, *strings.columns}
        or is_of_strings(strings, reading)
    ):
        return pairs(strings, ("string", "label"), reading)
    traces: dict[Any, tuple[list[Any], list[Any]]] = {}
    for trace, *step in zip(*columns(strings, ("id", "input", "output"), reading), strict=True):
        for side, item in zip(traces.setdefault(trace, ([], [])), step, strict=True):
            side.append(item)
    return [inputs for inputs, _ in traces.values()], [outputs for _, outputs in traces.values()]


def is_of_strings(frame: Data, reading: dict[str, Any]) -> bool:
    return "string_column" in reading or "string" in frame.columns


def pairs(data: Data, roles: tuple[str, str], reading: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """Both sides of a frame, a dict, or a list of pairs."""
    if is_frame(data):
        first, second = columns(data, roles, reading)
        return first, second
    rows = list(data.items()) if isinstance(data, Mapping) else as_list(data, "the data")
    for position, row in enumerate(rows):
        if not is_sequence(row) or len(row) != 2:
            raise TypeError(f"position {position} holds {row!r:.60}; give a pair ({', '.join(roles)}) for each")
    return [row[0] for row in rows], [row[1] for row in rows]


def numbered(labels: list[Any], kind: str | None, values: dict[str, Any]) -> tuple[str, list[int], list[str]]:
    """The kind of machine, the number of each label, and the numbers' names. It fills in `values`."""
    if kind not in (None, "dfa", "moore", "mealy"):
        raise ValueError(
            f"the setting `kind` is {kind!r}; make it 'dfa', 'moore' or 'mealy', "
            "or call fsmith.learn_log or fsmith.transducer.learn"
        )
    if kind == "mealy" or (kind is None and labels and is_sequence(labels[0])):
        traces = [(it.split() if " " in it else it) if isinstance(it, str) else as_list(it, "a label") for it in labels]
        kind, labels = "mealy", [output for trace in traces for output in (*trace, END)]
    try:
        numbers = dict.fromkeys(labels, -1)
    except TypeError as error:
        raise TypeError(f"a label must be a bool, a number or a str ({error})") from None
    # In a trace, None is an output like any other.
    known = [label for label in numbers if label is not END and (kind == "mealy" or not is_missing(label))]
    names = as_yes_or_no(known) if kind in (None, "dfa") else None
    if names is None and kind == "dfa":
        raise ValueError(f"a DFA takes yes and no, and the labels are {known[:5]}; give True and False")
    kind, names = kind or ("moore" if names is None else "dfa"), names or [str(label) for label in known]
    numbers.update({label: number for number, label in enumerate(known)})
    values.update(zip(names, known, strict=True))
    return kind, list(map(numbers.__getitem__, labels)), names


def spaced(symbols: Any, name: str) -> str:
    """Text as it is, and a sequence with spaces between its symbols."""
    if isinstance(symbols, str):
        return symbols
    names = [str(symbol) for symbol in as_list(symbols, name)]
    if any(len(own.split()) != 1 for own in names):
        raise ValueError(f"{name} has a symbol that is empty or holds a space: {names!r:.60}; rename it")
    return " ".join(names)


PAIRS_KEYS = ("symbols", "output_symbols", "input", "output")


def read_pairs(data: Data, reading: dict[str, Any], is_for_transducer: bool) -> tuple[_native.Pairs, Origin]:
    if is_path(data):
        origin = Origin(str(data))
        return read(origin, _native.Pairs.read, data, options(reading), is_for_transducer), origin
    sides = pairs(data, ("input", "output"), reading)
    for key, side in zip(("symbols", "output_symbols"), sides, strict=True):
        if not all(isinstance(string, str) for string in side):
            reading = {key: "words", **reading}
    lines = ["input\toutput"]
    for position, pair in enumerate(zip(*sides, strict=True)):
        cells = [spaced(string, f"pairs[{position}]").replace('"', '""') for string in pair]
        if any(end in cell for cell in cells for end in "\r\n"):
            raise ValueError(f"pairs[{position}] holds a line break; take it out")
        lines.append('"{}"\t"{}"'.format(*cells))
    if len(lines) == 1:
        raise ValueError("there are no pairs; give at least one")
    origin = Origin("pairs", 2)
    return read(origin, _native.Pairs.parse, "\n".join(lines), options(reading), is_for_transducer), origin
