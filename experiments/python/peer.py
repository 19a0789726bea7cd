"""AALpy's KV with random testing, on a PyTorch network."""

import random
import time
from typing import Any

import numpy
from aalpy import SUL, run_KV
from aalpy.oracles import RandomWordEqOracle, RandomWpMethodEqOracle
from networks import LONGEST, Network

ORACLES = ["random words", "random Wp"]
TESTS = 1000


def sigmoid(x: Any) -> Any:
    return 0.5 + 0.5 * numpy.tanh(0.5 * x)


class Stepped(SUL):  # type: ignore[misc]
    """The network in NumPy, which takes a single step several times faster than PyTorch. No prefix is run twice."""

    def __init__(self, network: Network, empty_label: bool) -> None:
        super().__init__()
        self.layers = [[weight.detach().numpy() for weight in layer] for layer in network.rnn.all_weights]
        self.head, self.is_lstm = [it.detach().numpy() for it in network.head.parameters()], network.rnn.mode == "LSTM"
        zeros = numpy.zeros(network.rnn.hidden_size, "float32")
        self.inputs = dict(zip("01", numpy.eye(2, dtype="float32"), strict=True))
        # A node has the label, each layer's output and cell, and the nodes that follow.
        self.root: tuple[bool, list[Any], dict[str, Any]] = (empty_label, [(zeros, zeros)] * len(self.layers), {})

    def pre(self) -> None:
        self.node = self.root

    def post(self) -> None:
        pass

    def step(self, letter: str | None) -> bool:
        if letter is not None:
            _, states, following = self.node
            if letter not in following:
                following[letter] = (*self.advance(states, self.inputs[letter]), {})
            self.node = following[letter]
        return self.node[0]

    def advance(self, states: list[Any], x: Any) -> tuple[bool, list[Any]]:
        following = []
        for (h, c), (to_input, to_state, input_bias, state_bias) in zip(states, self.layers, strict=True):
            a, b = (to_input @ x + input_bias).reshape(-1, len(h)), (to_state @ h + state_bias).reshape(-1, len(h))
            gates = sigmoid(a + b)
            if self.is_lstm:
                c = gates[1] * c + gates[0] * numpy.tanh(a[2] + b[2])
                x = gates[3] * numpy.tanh(c)
            else:
                x = (1 - gates[1]) * numpy.tanh(a[2] + gates[0] * b[2]) + gates[1] * h
            following.append((x, c))
        return bool((self.head[0] @ x + self.head[1])[0] > 0), following


def learn(network: Network, empty_label: bool, oracle_name: str, cpu_seconds: float) -> tuple[Any, float]:
    """The DFA when the tests pass, or at the first test after the time is up, and the CPU seconds that it took."""
    random.seed(0)
    system, start = Stepped(network, empty_label), time.process_time()
    if oracle_name == "random words":
        oracle = RandomWordEqOracle(list("01"), system, TESTS, min_walk_len=1, max_walk_len=LONGEST)
    else:
        oracle = RandomWpMethodEqOracle(list("01"), system, expected_length=6, num_tests=TESTS)
    find = oracle.find_cex
    oracle.find_cex = lambda hypothesis: find(hypothesis) if time.process_time() - start < cpu_seconds else None
    return run_KV(list("01"), system, oracle, "dfa", print_level=0), time.process_time() - start
