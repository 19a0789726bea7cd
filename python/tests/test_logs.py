import pickle
import random

import pytest

import fsmith

ODD = ["open", "close", "read"]


@pytest.fixture(scope="module")
def traces():
    rng = random.Random(0)
    return [["open", *["read"] * rng.randrange(4), "close"] for _ in range(400)]


def test_lists_of_events_give_scores_and_predictions(traces):
    model = pickle.loads(pickle.dumps(fsmith.learn_log(traces).machine))
    usual, odd = model.score([traces[0], ODD])
    assert list(usual) == ["id", "events", "bits", "surprise", "anomalous", "step", "reason"]
    assert (usual.id, usual.anomalous, odd.id, odd.anomalous) == (0, False, 1, True)
    assert model.score([traces[0], ODD], top=1) == [odd]
    assert model.predict([["open", "close"]])[0][0].event is None
    assert 0 < model.evaluate(traces).bits_per_event < 1
    assert all(trace[0] == "open" for trace in model.generate(20))
    assert model.to_dfa(8).predict([traces[0], ODD]) == [True, False]
    assert "<svg" in model._repr_svg_()


def test_events_come_back_as_they_were_given():
    model = fsmith.learn_log([[1, 2, 3]] * 50).machine
    assert (model.predict([[1]])[0][0].event, model.generate(1)) == (2, [[1, 2, 3]])


def test_a_frame_of_events_keeps_its_ids_and_its_columns(frames, traces):
    def frame(traces):
        rows = [(step, 100 + id, event) for id, trace in enumerate(traces) for step, event in enumerate(trace)]
        _, ids, events = zip(*sorted(rows), strict=True)
        return frames.DataFrame({"user": list(ids), "did": list(events)})

    model = fsmith.learn_log(frame(traces), id="user", event="did").machine
    scores = getattr(model.score(frame([traces[0], ODD])), f"to_{frames.__name__}")()
    assert (list(scores["id"]), list(scores["anomalous"])) == ([100, 101], [False, True])


@pytest.mark.filterwarnings("ignore::fsmith.FsmithWarning")
def test_a_model_of_raw_lines_remembers_how_to_read_them(root):
    fsmith.learn_log(root / "examples/shop-monday.log", pattern=r"cart=(?<id>\w+) (?<message>.*)").machine.save(
        "model.json"
    )
    strangest = fsmith.load("model.json").score(root / "examples/shop-tuesday.log", top=1)
    assert strangest[0].anomalous and strangest[0].reason


def test_a_gap_in_a_column_of_whole_numbers_renames_no_event():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": [*range(30)] * 3, "event": [1] * 30 + [2] * 30 + [3] * 30})
    model = fsmith.learn_log(frame, rounds=1).machine
    with pytest.warns(fsmith.FsmithWarning):
        scores = model.score(frame.assign(event=frame.event.where(frame.index > 0)))
    assert [row.id for row in scores if row.anomalous] == [0]


def test_padding_is_no_event():
    with pytest.raises(ValueError, match="None stands among the symbols"):
        fsmith.learn_log([["open", "close"], ["open", None]])
