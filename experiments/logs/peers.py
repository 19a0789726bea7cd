"""The peers' costs of a test set, in bits, under each of their settings.

Each peer is told every event of the test in advance, and the benchmark takes its best setting on the test itself.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from aalpy.learning_algs import run_Alergia
from sources import END, Trace

START = "^"
ORDERS = (*range(1, 11), 12, 16, 20, 24)
# Smaller logs get every order, since they are quick, and their folds are summed setting by setting.
LARGE_LOG = 2000
Context = tuple[str, ...]
Counts = dict[Context, Counter[str]]


def steps(traces: list[Trace], order: int) -> Counter[tuple[Context, str]]:
    """Each event and end, with up to `order` - 1 events before it."""
    padded = [(START, *trace, END) for trace in traces]
    return Counter((trace[max(0, at - order + 1) : at], trace[at]) for trace in padded for at in range(1, len(trace)))


def tables(train: list[Trace], order: int, counts_kinds: bool) -> Counts:
    """Kneser and Ney count, for a shorter context, the kinds of longer context in which an event came."""
    counts: Counts = defaultdict(Counter)
    for (context, event), times in steps(train, order).items():
        counts[context][event] += times
    for length in range(order - 1, 0, -1):
        for context in [context for context in counts if len(context) == length]:
            for event, times in counts[context].items():
                counts[context[1:]][event] += 1 if counts_kinds else times
    return counts


def ngrams(train: list[Trace], test: list[Trace]) -> Iterator[tuple[str, float]]:
    """Interpolated Kneser-Ney, absolute discounting and Witten-Bell, of each order until three in a row gain nothing."""
    uniform = 1 / (len({event for trace in train + test for event in trace}) + 1)
    least, best_rank = math.inf, 0
    for rank, order in enumerate(ORDERS):
        if rank > best_rank + 3 and len(train) >= LARGE_LOG:
            return
        tested = steps(test, order)
        for counts_kinds in (True, False):
            counts = tables(train, order, counts_kinds)
            sizes = {context: (next_.total(), len(next_)) for context, next_ in counts.items()}
            smoothings = [(discount, 0.0) for discount in (0.3, 0.5, 0.75, 0.9)] + [(0.0, 1.0), (0.0, 3.0), (0.5, 1.0)]
            for discount, escape in smoothings:
                bits = 0.0
                for (context, event), times in tested.items():
                    chance = uniform
                    for suffix in (context[at:] for at in range(len(context), -1, -1)):
                        if suffix not in sizes:
                            break
                        total, kinds = sizes[suffix]
                        kept = max(counts[suffix][event] - discount, 0)
                        chance = (kept + (discount + escape) * kinds * chance) / (total + escape * kinds)
                    bits -= times * math.log2(chance)
                least, best_rank = min((least, best_rank), (bits, rank))
                name = "Kneser-Ney" if counts_kinds else "interpolated"
                yield f"{name} {order}-gram, discount {discount}, escape {escape}", bits


def alergia(train: list[Trace], test: list[Trace]) -> Iterator[tuple[str, float]]:
    """AALpy's Markov chains give no chance to what they never saw, so each is mixed with the events' frequencies.

    A trace that leaves the chain goes on from the first state that has its last event.
    """
    totals = Counter(event for trace in train for event in (*trace, END))
    totals.update({event for trace in test for event in trace})
    size = totals.total()
    for eps in (0.5, 0.05, 0.005, "auto"):
        chain = run_Alergia([[START, *trace, END] for trace in train], "mc", eps=eps)
        first_with: dict[str, Any] = {state.output: state for state in reversed(chain.states)}
        arcs = {state: {to.output: (to, chance) for to, chance in state.transitions} for state in chain.states}
        met: Counter[tuple[float, float]] = Counter()
        for trace in test:
            state = chain.initial_state
            for event in (*trace, END):
                state, chance = arcs[state].get(event, (first_with.get(event, state), 0.0))
                met[chance, totals[event] / size] += 1
        for share in (1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1):
            bits = -sum(times * math.log2((1 - share) * own + share * usual) for (own, usual), times in met.items())
            yield f"eps {eps}, mixed at {share}", bits
