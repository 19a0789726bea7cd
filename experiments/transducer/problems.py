"""Functions with memory, for a learner to find: random transducers, and rules of the kind that languages have."""

import random
from collections.abc import Callable
from dataclasses import dataclass

BACK, FRONT, VOICED, VOICELESS, OTHERS = "aıou", "eiöü", "bdgz", "ptks", "fhlmnr"
VOWELS = BACK + FRONT + "AI"
CONSONANTS = VOICED + VOICELESS + OTHERS


@dataclass
class Problem:
    function: Callable[[str], str]
    # Draws an input of the length given.
    word: Callable[[int], str]
    outputs: str


def random_transducer(rng: random.Random, states: int, inputs: str, outputs: str) -> Problem:
    """Every state can be reached. Each arc and each ending writes up to two symbols."""
    reached: set[int] = set()
    while len(reached) < states:
        targets = {(state, symbol): rng.randrange(states) for state in range(states) for symbol in inputs}
        reached = {0}
        for _ in range(states):
            reached |= {targets[state, symbol] for state in reached for symbol in inputs}
    writes = {arc: "".join(rng.choices(outputs, k=rng.randint(0, 2))) for arc in targets}
    endings = ["".join(rng.choices(outputs, k=rng.randint(0, 2))) for _ in range(states)]

    def function(word: str) -> str:
        state, output = 0, ""
        for symbol in word:
            state, output = targets[state, symbol], output + writes[state, symbol]
        return output + endings[state]

    return Problem(function, lambda length: "".join(rng.choices(inputs, k=length)), outputs)


def harmony(word: str, rounds: bool = True) -> str:
    """As in Turkish: A is as far back as the last vowel, and I is too, and as rounded."""
    last, output = "a", ""
    for letter in word:
        if letter in "AI":
            place = 0 if letter == "A" else 3 if rounds and last in "ouöü" else 1
            letter = (BACK if last in BACK else FRONT)[place]
        last = letter if letter in VOWELS else last
        output += letter
    return output


def devoicing(word: str) -> str:
    """As in German: a last obstruent loses its voice."""
    return word[:-1] + word[-1:].translate(str.maketrans(VOICED, VOICELESS))


def language(rng: random.Random, function: Callable[[str], str]) -> Problem:
    """Consonants and vowels take turns, but for one letter in five."""

    def word(length: int) -> str:
        return "".join(rng.choice(VOWELS if at % 2 != (rng.random() < 0.2) else CONSONANTS) for at in range(length))

    return Problem(function, word, BACK + FRONT + CONSONANTS)


PROBLEMS: dict[str, Callable[[random.Random], Problem]] = {
    "Random, 10 states, 2 symbols": lambda rng: random_transducer(rng, 10, "ab", "xy"),
    "Random, 10 states, 4 symbols": lambda rng: random_transducer(rng, 10, "abcd", "wxyz"),
    "Random, 10 states, 20 symbols": lambda rng: random_transducer(rng, 10, "abcdefghijklmnopqrst", "0123456789"),
    "Vowel harmony, 4 states": lambda rng: language(rng, harmony),
    "Final devoicing, 5 states": lambda rng: language(rng, devoicing),
    "Both, without rounding, 10 states": lambda rng: language(rng, lambda word: devoicing(harmony(word, False))),
}


def spoiled(rng: random.Random, problem: Problem, output: str) -> str:
    """Another word's output, or this one with a symbol changed, added or lost."""
    while True:
        at, symbol = rng.randint(0, len(output)), rng.choice(problem.outputs)
        edits = [output[:at] + new + output[at + lost :] for new, lost in ((symbol, 1), (symbol, 0), ("", 1))]
        wrong = rng.choice([problem.function(problem.word(rng.randint(1, 10))), *edits])
        if wrong != output:
            return wrong
