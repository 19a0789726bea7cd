import random
import re

import pytest

import fsmith


class Counter:
    """Counts to `size`, and keeps its own tally of the cost."""

    def __init__(self, size=4):
        self.size, self.cost = size, 0

    def reset(self):
        self.count, self.cost = 0, self.cost + 1

    def step(self, amount):
        self.count, self.cost = (self.count + amount) % self.size, self.cost + 1
        return self.count == 0


def test_an_object_gives_a_mealy_machine_at_the_cost_that_it_saw():
    probed = fsmith.probe(system := Counter(), [1, 2])
    assert (probed.states, probed.machine([2, 1, 1])) == (4, [False, False, True])
    assert probed.inputs_sent + probed.resets == system.cost
    assert fsmith.test(probed.machine, Counter()).conforms
    assert fsmith.test(probed.machine, Counter(5)).failures


@pytest.mark.filterwarnings("ignore::fsmith.FsmithWarning")
def test_the_budget_is_never_passed():
    fsmith.probe(system := Counter(40), [1, 2], budget=100)
    assert 0 < system.cost <= 100


def test_a_function_gives_a_dfa():
    machine = fsmith.probe(re.compile("(ab)*a").fullmatch, "ab").machine
    assert machine.diff(fsmith.Machine.from_regex("(ab)*a")).equivalent


@pytest.mark.parametrize("kind", ["mealy", "dfa", "moore"])
def test_aalpy_s_machines_and_systems_are_taken_as_they_are(kind):
    aalpy = pytest.importorskip("aalpy")
    random.seed(1)
    theirs = aalpy.generate_random_deterministic_automata(kind, 6, 3, 3)
    ours = fsmith.Machine.from_aalpy(theirs)
    probed = fsmith.probe(aalpy.AutomatonSUL(theirs), theirs.get_input_alphabet(), kind=kind).machine
    assert probed.diff(ours).equivalent
    assert aalpy.bisimilar(probed.to_aalpy(), theirs)


def test_networkx_gets_every_arc(thirds):
    pytest.importorskip("networkx")
    graph = thirds.to_networkx()
    state = graph.graph["start"]
    for symbol in "1001":
        [state] = [target for _, target, input in graph.out_edges(state, data="input") if input == symbol]
    assert (len(graph), graph.number_of_edges(), graph.nodes[state]["accepting"]) == (3, 6, True)
