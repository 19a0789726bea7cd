"""Morphisms, transducers, pronunciations, and the R²BF network."""

import pickle

import pytest

import fsmith

PAIRS = [("ab", "x y"), ("b", "y"), ("ba", "y x"), ("aa", "x x"), ("a", "z")]


def reopened(model, name):
    """After both a pickle and a file."""
    pickle.loads(pickle.dumps(model)).save(name)
    return fsmith.load(name)


def test_a_morphism_names_the_positions_that_clash(frames):
    fitted = fsmith.morphism.fit(frames.DataFrame({"input": [a for a, _ in PAIRS], "output": [b for _, b in PAIRS]}))
    assert (fitted.total_loss, fitted.optimal, fitted.wrong_lines) == (1, True, [4])
    assert reopened(fitted.morphism, "rules.json").rules == {"a": ["x"], "b": ["y"]}
    checked = fsmith.morphism.check(PAIRS)
    assert (checked.consistent, checked.morphism) == (False, None) and 4 in checked.lines


def test_images_may_have_any_length():
    checked = fsmith.morphism.check([("ab", "xyzw"), ("b", "w")], class_="any", output_symbols="chars")
    assert checked.morphism.predict(["ba"]) == [list("wxyz")]


def test_a_transducer_gives_its_pairs(root):
    learned = fsmith.transducer.learn(root / "examples/harmony.tsv", rounds=2)
    machine = reopened(learned.machine, "rules.json")
    assert machine.evaluate(root / "examples/harmony.tsv").accuracy == learned.train_accuracy > 0.9
    assert machine.diff(learned.machine).equivalent and "<svg" in machine._repr_svg_()


@pytest.mark.parametrize("settings", [{"kind": "rules"}, {"epochs": 1}])
def test_a_dictionary_gives_pronunciations(settings):
    words = [a + b + c for a in "bdt" for b in "aio" for c in "bdt"]
    entries = {word: list(word.upper()) for word in words[1:]}
    model = reopened(fsmith.g2p.train(entries, **settings), "model.g2p")
    assert model.predict(words[:1]) == [["B", "A", "B"]]
    assert model.predict(["bab"], lexicon={"bab": "B I B"}) == [["B", "I", "B"]]
    assert model.pronunciations(["bab"], nbest=2)[0].probability > 0.5
    assert model.evaluate({"bab": "B A B", "dada": "D I D"}).wer == 50


def test_a_high_effort_adds_networks_to_the_model():
    entries = {a + b + c: [a, b, c] for a in "bdt" for b in "aio" for c in "bdt"}
    small = {"epochs": 1, "rescoring": {"networks": 1, "layers": 1, "units": 64}}
    normal, high = (fsmith.g2p.train(entries, effort=effort, **small) for effort in ("normal", "high"))
    assert len(pickle.dumps(high)) > len(pickle.dumps(normal)) + 64 * 64
    assert reopened(high, "model.g2p").predict(["tab"]) == [["t", "a", "b"]]


def test_a_trained_network_is_certified_as_its_machine_and_refuted_as_another():
    target = fsmith.Machine.from_regex("1*", "01")
    strings, labels = target.generate(40, min_length=1, max_length=6, balanced=True)
    network = reopened(fsmith.net.train(strings, labels, rounds=1).network, "network")
    machine = fsmith.net.extract(network, strings, labels).machine
    assert machine.predict(strings) == network.predict(strings) == labels
    assert fsmith.net.certify(network, machine)
    assert fsmith.net.certify(network, fsmith.Machine.from_regex("1?", "01")).verdict == "refuted"
