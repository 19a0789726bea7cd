"""Interrupts, progress, threads and errors."""

import itertools
import random
import signal
import threading
from contextlib import suppress
from functools import partial

import numpy
import pytest

import fsmith


@pytest.fixture(scope="module")
def endless():
    """A search that lasts until it is stopped, since the labels are random."""
    rng = random.Random(0)
    strings = [format(number, "b") for number in range(2000)]
    return partial(fsmith.learn, strings, [rng.random() < 0.5 for _ in strings], rounds=10**9, time=3600, threads=1)


@pytest.mark.filterwarnings("ignore::fsmith.FsmithWarning")
def test_another_thread_runs_meanwhile_and_its_interrupt_stops_the_search(endless):
    searching = threading.Event()
    other = threading.Thread(target=lambda: searching.wait() and signal.raise_signal(signal.SIGINT), daemon=True)
    other.start()
    with pytest.raises(KeyboardInterrupt) as stopped:
        endless(progress=lambda line: "state" in line and searching.set())
    assert stopped.value.result is None or stopped.value.result.states > 0
    for thread in threading.enumerate():
        if thread.name == "fsmith":
            thread.join()


def test_progress_is_written_over_itself_and_cleared(endless, capsys):
    endless(time=0.9, progress=True)
    shown = capsys.readouterr().err
    assert shown.startswith("\r") and shown.endswith(" \r") and shown.strip() and "\n" not in shown


class Own(Exception):
    pass


@pytest.mark.parametrize("error", [Own("mine"), ValueError("`time=` stays"), KeyboardInterrupt(), SystemExit(3)])
def test_an_exception_in_a_callback_comes_back_as_itself(error, endless):
    def failing_after(count, answer):
        calls = itertools.count()

        def callback(*arguments):
            assert threading.current_thread() is threading.main_thread()
            if next(calls) >= count:
                raise error
            return answer(*arguments)

        return callback

    def positive(states):
        return states[:, 0] > 0

    for call in [
        lambda: fsmith.probe(failing_after(0, bool), "ab"),
        lambda: fsmith.probe(failing_after(20, bool), "ab"),
        lambda: fsmith.test(fsmith.Machine.from_regex("a+"), failing_after(2, bool)),
        lambda: fsmith.extract(numpy.ones(1), failing_after(5, lambda states, _: -states), positive, "ab"),
        lambda: fsmith.extract(numpy.ones(1), lambda states, _: -states, failing_after(5, positive), "ab"),
        lambda: endless(progress=failing_after(0, str)),
    ]:
        with pytest.raises(type(error)) as raised:
            call()
        assert raised.value is error


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: fsmith.learn("absent.csv"), FileNotFoundError, "absent.csv"),
        (lambda: fsmith.learn(["a", "b"], [1]), ValueError, "2 strings and 1 labels"),
        (lambda: fsmith.learn(["a", 7], [1, 0]), TypeError, "position 1 holds 7"),
        (lambda: fsmith.learn(["a", "b"], [1, 0], max_state=3), TypeError, "'max_state'.*max_states"),
        (lambda: fsmith.learn(["a", "b"], [1, 0], max_states=0), ValueError, "max_states"),
        (lambda: fsmith.learn(["a", "b"], [1, 0], rounds="many"), TypeError, "rounds"),
        (lambda: fsmith.learn(["a", "b"], [1, 0], time=-1), ValueError, "time"),
        (lambda: fsmith.Machine.from_regex("a").predict("aa"), TypeError, "give a list"),
        (lambda: fsmith.Machine.from_regex("a").save("absent/machine.json"), FileNotFoundError, "absent"),
        (lambda: fsmith.Machine.from_regex("(a"), ValueError, "unclosed"),
        (lambda: fsmith.probe(object(), "ab"), TypeError, r"reset\(\) and step"),
    ],
)
def test_errors_are_ordinary_and_in_python_s_terms(call, error, message):
    with pytest.raises(error, match=message) as raised:
        call()
    assert "--" not in str(raised.value)


@pytest.mark.filterwarnings("ignore::fsmith.FsmithWarning")
def test_no_argument_causes_a_panic():
    """A panic is not an Exception, so it would pass the `suppress`."""
    machine, quick = fsmith.Machine.from_regex("a*b"), {"time": 0.02}
    model = fsmith.learn_log([["a", "b"]] * 20).machine
    odd = [None, -1, 2**70, float("nan"), "", b"a", [], [""], [[]], [None], ["\0", "\ud800"], [("", "")], {}, model]
    calls = [
        lambda it: fsmith.learn(it, it, **quick),
        lambda it: fsmith.learn(["a"], it, **quick),
        lambda it: fsmith.learn(it, [[]], **quick),
        lambda it: fsmith.learn(["a", "b"], [1, 0], hint=it, noise=it, **quick),
        lambda it: fsmith.learn_log(it, **quick),
        lambda it: fsmith.probe(bool, it, 50),
        lambda it: fsmith.extract(it, lambda states, _: states, numpy.ravel, "a", **quick),
        lambda it: fsmith.extract_recorded({"inputs": it, "states": it, "outputs": it}),
        lambda it: fsmith.morphism.fit(it, **quick),
        lambda it: fsmith.transducer.learn(it, **quick),
        lambda it: fsmith.g2p.train(it, kind="rules"),
        lambda it: machine.generate(3, max_length=it),
        lambda it: machine.export("svg", focus=it),
        lambda it: model.score([["a"]], false_alarms=it),
        *(fsmith.load, fsmith.net.inject, fsmith.Machine.from_regex, machine.predict, machine.evaluate, machine.diff),
        *(model.score, model.predict, model.evaluate, model.to_dfa, model.diff),
    ]
    answered = 0
    for call, argument in itertools.product(calls, odd):
        with suppress(TypeError, ValueError, OSError):
            call(argument)
            answered += 1
    assert 0 < answered < len(calls) * len(odd) / 2
