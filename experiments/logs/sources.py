"""Random sources of traces, after the recipe of the PAutomaC contest, with the true cost of any trace."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass

Trace = tuple[str, ...]
END = ""
LONGEST = 400


@dataclass
class Source:
    """For each state, its moves as (event, next state), and their probabilities."""

    moves: list[list[tuple[str, int]]]
    chances: list[list[float]]

    def draw(self, rng: random.Random) -> Trace:
        events: list[str] = []
        state = 0
        while len(events) < LONGEST:
            [(event, state)] = rng.choices(self.moves[state], self.chances[state])
            if event == END:
                break
            events.append(event)
        return tuple(events)

    def bits(self, trace: Trace) -> float:
        forward = {0: 1.0}
        for event in (*trace, END):
            reached: dict[int, float] = defaultdict(float)
            for state, mass in forward.items():
                for (own, target), chance in zip(self.moves[state], self.chances[state], strict=True):
                    if own == event:
                        reached[target] += mass * chance
            forward = reached
        return -math.log2(sum(forward.values()))


def random_source(states: int, events: int, is_hidden: bool, rng: random.Random) -> Source:
    """Each state has 20% to 60% of the events. In a hidden source, half of those lead to two states."""
    while True:
        source = Source([], [])
        for _ in range(states):
            own = rng.sample(range(events), max(2, round(rng.uniform(0.2, 0.6) * events)))
            forks = [2 if is_hidden and rng.random() < 0.5 else 1 for _ in own]
            moves = [
                (f"e{event}", to)
                for event, ways in zip(own, forks, strict=True)
                for to in rng.sample(range(states), ways)
            ]
            if rng.random() < 0.4:
                moves.append((END, 0))
            weights = [rng.gammavariate(1, 1) for _ in moves]
            source.moves.append(moves)
            source.chances.append([weight / sum(weights) for weight in weights])
        lengths = [len(source.draw(rng)) for _ in range(300)]
        if max(lengths) < LONGEST and 6 <= sum(lengths) / len(lengths) <= 30:
            return source
