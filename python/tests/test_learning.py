"""Labelled strings and traces in each form, and what a machine can do."""

import json
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import fsmith


def test_a_file_gives_what_the_command_gives(root):
    path = root / "examples/multiples-of-3.csv"
    command = [sys.executable, "-m", "fsmith", "learn", path, "--rounds", "2", "--json", "-o", "machine.json"]
    printed = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    learned = fsmith.learn(path, rounds=2)
    assert learned.suspects == printed["suspects"] == [55, 82, 116, 161, 173, 176]
    assert learned.to_dict().keys() == printed.keys()
    assert learned.machine.export("json") == Path("machine.json").read_text()


def test_every_form_of_a_sample_gives_the_same_machine(strings, labels, thirds):
    digits = [[int(digit) for digit in string] for string in strings]
    for data in [
        (numpy.array(strings), numpy.array(labels)),
        (tuple(strings), [int(label) for label in labels]),
        (iter(strings), ["yes" if label else "no" for label in labels]),
        ([numpy.array(string) for string in digits], numpy.array(labels, dtype=float)),
        ([" ".join(string) for string in strings], labels),
        (list(zip(strings, labels, strict=True)),),
        (dict(zip(strings, labels, strict=True)),),
    ]:
        learned = fsmith.learn(*data, rounds=2)
        assert learned.suspects == [77]
        assert learned.machine.diff(thirds).equivalent
    assert "Suspect position: 77." in str(learned)


def test_frames_go_in_and_come_out(frames, strings, labels, thirds):
    frame = frames.DataFrame({"number": range(200), "bits": strings, "ok": labels})
    assert fsmith.learn(frame["bits"], frame["ok"], rounds=2).machine == thirds
    learned = fsmith.learn(frame, string="bits", label="ok", rounds=2)
    assert learned.machine.predict(frame["bits"])[:4] == [True, False, False, True]
    convert = f"to_{frames.__name__}"
    assert list(getattr(learned, convert)()["states"]) == [3]
    assert len(getattr(learned.machine, convert)()) == 6
    with pytest.raises(ValueError, match="no column 'string'.*bits"):
        fsmith.learn(frame)


def test_labels_and_symbols_come_back_as_they_were_given(strings):
    digits = [[int(digit) for digit in string] for string in strings]
    machine = fsmith.learn(digits, [number % 3 for number in range(200)], rounds=2).machine
    assert (machine.kind, machine.inputs, machine.predict([[1, 0, 1], [1, 1]])) == ("moore", [0, 1], [2, 0])


def test_traces_give_a_mealy_machine(frames, root):
    door = fsmith.load(root / "examples/door-a.dot")
    traces, outputs = door.generate(300, min_length=1)
    assert fsmith.learn(traces, outputs, rounds=2).machine.diff(door).equivalent
    steps = [(id, *step) for id, trace in enumerate(traces) for step in zip(trace.split(), outputs[id], strict=True)]
    frame = frames.DataFrame(dict(zip(["id", "input", "output"], map(list, zip(*steps, strict=True)), strict=True)))
    assert fsmith.learn(frame, rounds=2).machine.diff(door).equivalent


def test_a_string_with_no_label_is_not_dropped_in_silence(strings, labels):
    with pytest.warns(fsmith.FsmithWarning, match="no label"):
        learned = fsmith.learn(strings, [None, float("nan"), *labels[2:]], rounds=2)
    assert learned.suspects == [77]


def test_a_warning_cites_positions_and_the_caller():
    with pytest.warns(fsmith.FsmithWarning, match=r"strings\[2\]: positions 0 and 2") as caught:
        fsmith.learn(["a", "b", "a"], [1, 0, 0], rounds=1)
    assert caught[0].filename == __file__


def test_results_and_machines_pickle(strings, labels):
    learned = fsmith.learn(strings, ["yes" if label else "no" for label in labels], rounds=2)
    copy = pickle.loads(pickle.dumps(learned))
    assert (copy.to_dict(), str(copy), copy.machine) == (learned.to_dict(), str(learned), learned.machine)
    assert copy.machine.predict(["11", "10"]) == ["yes", "no"]


@pytest.mark.parametrize("form", ["json", "dot", "att"])
def test_a_saved_machine_opens_as_the_same(thirds, form):
    thirds.save(f"machine.{form}")
    assert not thirds.diff(fsmith.load(f"machine.{form}"))


def test_a_machine_draws_itself_and_writes_its_code(thirds):
    assert thirds._repr_svg_().lstrip().startswith("<svg")
    Path("thirds.py").write_text(thirds.export("py"))
    assert runpy.run_path("thirds.py")["predict"]("1001")


def test_evaluation_names_positions(strings, labels, thirds):
    scored = thirds.evaluate(strings, labels)
    assert (scored.accuracy, scored.wrong_lines) == (0.995, [77])


def test_all_differences_are_listed(root):
    first, second = (fsmith.load(root / f"examples/door-{name}.dot") for name in "ab")
    differences = first.diff(second, all=True).differences
    assert differences and all(first(row.string) != second(row.string) for row in differences)


def test_suggestions_are_new_strings_of_the_same_form():
    known = [[1], [2], [1, 2], [2, 1], [1, 1, 2]]
    suggested = fsmith.suggest(known, [1, 0, 0, 1, 0], count=3, rounds=2)
    assert suggested and all(set(string) <= {1, 2} and string not in known for string in suggested)


def test_settings_reach_the_learner(strings, labels):
    assert fsmith.learn(strings, labels, noise=0, method="merge", rounds=1).suspects == []
    assert fsmith.learn(strings, labels, max_states=2, rounds=1).states <= 2


def test_padding_is_no_symbol():
    with pytest.raises(ValueError, match="nan stands among the symbols"):
        fsmith.learn(numpy.array([[1, 0], [1, numpy.nan]]), [True, False])


def test_labels_may_be_a_column():
    strings = ["a" * length for length in range(10)]
    labels = numpy.arange(10)[:, None] % 2 == 0
    assert fsmith.learn(strings, labels, rounds=2).machine.predict(["a" * 12, "a" * 13]) == [True, False]


def test_strings_are_split_with_the_warnings_that_a_file_gets():
    with pytest.warns(fsmith.FsmithWarning, match="position 3: this string has a space"):
        fsmith.learn(["ab", "ba", "aa", "b b"], [True, False, True, False], time=1)
    with pytest.warns(fsmith.FsmithWarning, match="seldom repeat"):
        fsmith.learn([f"{1000 + number} AB" for number in range(100)], [True] * 100, time=1)
