"""Machines from networks that are given as functions, as recordings, and as PyTorch's modules."""

import doctest
import pickle
from xml.etree import ElementTree

import numpy
import pytest

import fsmith

SMALL = {"strings": 400, "max_length": 10}


def turn(states, symbol):
    """A point on a circle, which turns by a third on each unit."""
    angle = 2 * numpy.pi / 3 * symbol
    return states @ numpy.array([[numpy.cos(angle), numpy.sin(angle)], [-numpy.sin(angle), numpy.cos(angle)]])


def test_callbacks_give_a_moore_machine_with_their_own_symbols_and_labels():
    def quarter(states):
        return numpy.where(states[:, 0] > 0, "east", numpy.where(states[:, 1] > 0, "north", "south"))

    result = pickle.loads(pickle.dumps(fsmith.extract(numpy.array([1, 0]), turn, quarter, [0, 1, 2], **SMALL)))
    assert (result.states, result.clusters, result.fidelity, result.disagreements) == (3, 3, 1, [])
    assert result.machine.predict([[], [1, 0], [1, 2, 2]]) == ["east", "north", "south"]
    assert {point.state for point in result.points} == {0, 1, 2}
    assert ElementTree.fromstring(result.plot()._repr_svg_()).tag.endswith("svg")


def test_a_fault_of_the_network_is_reported_and_not_copied():
    def step(states, symbol):
        parity, run = states.T
        return numpy.stack([(parity + (symbol == "a")) % 2, (run + 1) * (symbol == "b")], axis=1)

    result = fsmith.extract(numpy.zeros(2), step, lambda states: (states[:, 0] == 0) ^ (states[:, 1] == 9), "ab")
    assert result.states == 2 and 0.99 < result.fidelity < 1
    assert result.disagreements[0] == {"string": "b" * 9, "symbols": ["b"] * 9, "network": False, "machine": True}


@pytest.mark.parametrize(
    ("step", "output", "message"),
    [
        (lambda states, _: states[:, :1], lambda states: states[:, 0] > 0, "step gave the shape"),
        (lambda states, _: states * numpy.nan, lambda states: states[:, 0] > 0, "NaN"),
        (turn, lambda states: states > 0, "output gave the shape"),
        (turn, lambda states: states[:, 0], "not its scores"),
    ],
)
def test_a_network_that_answers_wrongly_is_told_how(step, output, message):
    with pytest.raises(ValueError, match=message):
        fsmith.extract(numpy.array([1.0, 0.0]), step, output, [0, 1], **SMALL)


@pytest.fixture(scope="module")
def recording():
    inputs = numpy.random.default_rng(0).integers(2, size=(120, 10))
    counts = inputs.cumsum(axis=1) % 3
    return {"inputs": inputs, "states": numpy.eye(3)[counts] - 0.5, "outputs": counts == 0}


def test_every_layout_of_a_recording_gives_the_same_machine(recording):
    inputs, states, outputs = recording.values()
    lengths = 1 + numpy.arange(120) % 10
    padded = numpy.where(numpy.arange(10) < lengths[:, None], inputs, -1)
    target = fsmith.Machine.from_regex("0*((10*){3})*")
    for changes in [
        {},
        {"states": states.astype("float16"), "inputs": inputs.astype("uint8"), "outputs": outputs.astype(float)},
        {"states": numpy.asfortranarray(states.astype(">f4")), "inputs": inputs.astype(">i2")},
        {"inputs": inputs.astype(str), "outputs": numpy.where(outputs, b"yes", b"no")},
        {"inputs": 1 - inputs, "alphabet": ["1", "0"]},
        {"inputs": padded, "outputs": outputs[numpy.arange(120), lengths - 1]},
        {"lengths": lengths, "states": numpy.where(padded[..., None] < 0, numpy.nan, states)},
        {"states": numpy.insert(states, 0, 0, axis=1), "outputs": numpy.insert(outputs, 0, True, axis=1)},
    ]:
        numpy.savez_compressed("states.npz", **{**recording, **changes})
        result = fsmith.extract_recorded("states.npz")
        assert result.machine.diff(target).equivalent and result.fidelity == 1, list(changes)


def test_a_faulty_recording_is_refused_with_the_cause(recording):
    for changes, message in [
        ({"states": recording["states"][1:]}, r"`states` has the shape \[119, 10, 3\]"),
        ({"outputs": recording["states"][..., 0]}, "not its scores"),
        ({"inputs": numpy.array([[1], [1, 0]], dtype=object)}, "short strings padded"),
        ({"lengths": numpy.full(120, 11)}, "`lengths` says 11"),
        ({"alphabet": ["a"]}, "names no symbol"),
    ]:
        with pytest.raises(ValueError, match=message):
            fsmith.extract_recorded({**recording, **changes})
    with pytest.warns(fsmith.FsmithWarning, match="left out: .*weights"):
        fsmith.extract_recorded({**recording, "weights": [1]})


@pytest.mark.torch
def test_pytorch_s_networks_are_followed_exactly():
    """The machine's disagreements must be real ones, by the network's own forward pass over the whole string."""
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    assert doctest.testmod(fsmith.torch).failed == 0
    nn, checked = torch.nn, 0
    for rnn, embedding in [
        (nn.RNN(2, 6, num_layers=3, batch_first=True), None),
        (nn.GRU(4, 6, num_layers=2, dropout=0.5), nn.Embedding(2, 4)),
        (nn.LSTM(2, 6, num_layers=2, batch_first=True), None),
        (nn.LSTM(4, 8, proj_size=6).double(), torch.randn(2, 4).double()),
    ]:
        head = nn.Linear(6, 3, bias=False).to(rnn.weight_ih_l0)
        for weight in rnn.parameters():
            nn.init.normal_(weight, std=1.0)
        result = fsmith.torch.extract(rnn, head, "ab", embedding, max_states=3, max_clusters=8, **SMALL)
        assert rnn.training
        table = torch.eye(2) if embedding is None else getattr(embedding, "weight", embedding)
        for row in result.disagreements:
            label = head(rnn.eval()(table[["ab".index(symbol) for symbol in row.string]])[0][-1]).argmax()
            assert label == row.network != row.machine == result.machine(row.string)
            checked += 1
    assert checked > 40
