"""The languages of the benchmark, and PyTorch networks that are trained on them."""

import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import nn

sys.path.append(str(Path(__file__).parents[1] / "automata"))
from problems import Target

# Training strings have up to this many symbols, and the long ones that test a machine have up to four times as many.
LONGEST = 20
ACCURACY = 0.99
MOST_STEPS = 20_000
BATCH = 128

# Each state's successors on 0 and 1, and the accepting states.
TOMITA = [
    ([[1, 0], [1, 1]], {0}),
    ([[2, 1], [0, 2], [2, 2]], {0}),
    ([[0, 1], [2, 0], [3, 4], [2, 3], [4, 4]], {0, 1, 3}),
    ([[1, 0], [2, 0], [3, 0], [3, 3]], {0, 1, 2}),
    ([[1, 2], [0, 3], [3, 0], [2, 1]], {0}),
    ([[2, 1], [0, 2], [1, 0]], {0}),
    ([[0, 1], [2, 1], [2, 3], [4, 3], [4, 4]], {0, 1, 2, 3}),
]


def tomita(number: int) -> Any:
    successors, accepting = TOMITA[number - 1]
    return Target(successors, [state in accepting for state in range(len(successors))])


def brackets() -> Any:
    """Nested brackets, written 0 and 1. No string of the benchmark is deep enough to tell this from the real language."""
    dead = 4 * LONGEST + 1
    successors = [[depth + 1, depth - 1 if depth else dead] for depth in range(dead)]
    return Target([*successors, [dead, dead]], [state == 0 for state in range(dead + 1)])


class Drawer:
    """Strings of each length alike. A third are random, a third accepted, and a third accepted but for one symbol."""

    def __init__(self, target: Any, seed: str) -> None:
        self.successors, self.rng = target.successors, random.Random(seed)
        # For each length and state, the strings of that length that are accepted from there.
        self.ways = [[int(accepts) for accepts in target.accepts]]
        for _ in range(4 * LONGEST):
            self.ways.append([sum(self.ways[-1][to] for to in row) for row in self.successors])

    def string(self, length: int) -> str:
        sort = self.rng.randrange(3)
        if sort == 0 or not self.ways[length][0]:
            return format(self.rng.getrandbits(length), f"0{length}b")
        symbols, state = [], 0
        for left in reversed(range(length)):
            zero, one = (self.ways[left][to] for to in self.successors[state])
            symbols.append(int(self.rng.randrange(zero + one) >= zero))
            state = self.successors[state][symbols[-1]]
        symbols[self.rng.randrange(length)] ^= sort - 1
        return "".join(map(str, symbols))

    def strings(self, count: int, shortest: int = 1, longest: int = LONGEST) -> list[str]:
        return [self.string(self.rng.randint(shortest, longest)) for _ in range(count)]


def packed(strings: list[str]) -> tuple[Any, Any]:
    """The strings one-hot and padded, and their lengths."""
    longest = max(map(len, strings))
    symbols = torch.tensor([[int(symbol) for symbol in string.ljust(longest, "0")] for string in strings])
    return torch.eye(2)[symbols], torch.tensor([len(string) for string in strings])


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, cell: str, units: int, layers: int) -> None:
        super().__init__()
        self.rnn, self.head = getattr(nn, cell)(2, units, layers, batch_first=True), nn.Linear(units, 1)

    def forward(self, inputs: Any, lengths: Any) -> Any:
        return self.head(self.rnn(inputs)[0][torch.arange(len(lengths)), lengths - 1])[:, 0]

    def predict(self, strings: list[str]) -> list[bool]:
        with torch.no_grad():
            return list((self(*packed(strings)) > 0).tolist())


@dataclass
class Case:
    suite: str
    name: str
    target: Any
    cell: str
    units: int
    layers: int
    folder: Path
    # The steps after which the learning rate is lowered.
    fast_steps: int = 6000

    @cached_property
    def network(self) -> Network:
        """Training stops as soon as 99% of held-out strings are right, so the network has faults."""
        torch.manual_seed(random.Random(f"{self.suite} {self.name}").getrandbits(32))
        network, path = Network(self.cell, self.units, self.layers), self.folder / f"{self.suite} {self.name}.pt"
        if path.exists():
            network.load_state_dict(torch.load(path))
            return network
        drawer = Drawer(self.target, f"training {self.name}")
        training, held_out = (self.labelled(drawer.strings(count)) for count in (20_000, 2_000))
        optimiser = torch.optim.Adam(network.parameters(), 0.01)
        for step in range(1, MOST_STEPS + 1):
            optimiser.param_groups[0]["lr"] = 0.01 if step <= self.fast_steps else 0.002
            inputs, lengths, labels = (part[rows] for rows in [torch.randint(20_000, [BATCH])] for part in training)
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(network(inputs, lengths), labels).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            with torch.no_grad():
                if step % 50 == 0 and ((network(*held_out[:2]) > 0) == held_out[2]).float().mean() >= ACCURACY:
                    torch.save(network.state_dict(), path)
                    return network
        sys.exit(f"{self.suite} {self.name} did not reach {ACCURACY:.0%}")

    def labelled(self, strings: list[str]) -> tuple[Any, Any, Any]:
        return *packed(strings), torch.tensor([float(self.target.label(string)) for string in strings])


def cases(suite: str, seeds: list[int], folder: Path) -> Iterator[Case]:
    """`suite` is tomita, brackets, or random:STATES. GRUs and LSTMs, of one layer and of two, take turns."""
    for seed in seeds:
        cell, layers = ["GRU", "LSTM"][seed % 2], 1 + seed // 2 % 2
        if suite == "tomita":
            for number in range(1, 8):
                yield Case(suite, f"{number}, seed {seed}", tomita(number), cell, 32, layers, folder)
        elif suite == "brackets":
            yield Case(suite, f"seed {seed}", brackets(), cell, 32, layers, folder)
        else:
            states = int(suite.removeprefix("random:"))
            target = Target.draw(states, random.Random(f"{states}/{seed}"))
            yield Case(f"random {states}", f"seed {seed}", target, cell, 48, layers, folder, 2000)
