"""Text formats: valid strings as people write them, and near misses that have one or two slips."""

import random
import re
from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase, digits

Rng = random.Random


def some(rng: Rng, characters: str, least: int, most: int | None = None) -> str:
    """With no most, each further character comes with a chance of 0.6."""
    count = least if most is None else rng.randint(least, most)
    while most is None and rng.random() < 0.6:
        count += 1
    return "".join(rng.choices(characters, k=count))


def maybe(rng: Rng, text: str) -> str:
    return rng.choice([text, ""])


def whole(rng: Rng) -> str:
    return rng.choice(["0", rng.choice(digits[1:]) + some(rng, digits, 0)])


def ipv4(rng: Rng) -> str:
    return ".".join(str(rng.randrange(256)) for _ in range(4))


def version(rng: Rng) -> str:
    stage = "-" + some(rng, ascii_lowercase, 1) + maybe(rng, "." + whole(rng))
    return ".".join(whole(rng) for _ in range(3)) + maybe(rng, stage)


def date(rng: Rng) -> str:
    return f"{rng.randint(1900, 2099)}-{rng.randint(1, 12):02}-{rng.randint(1, 31):02}"


def number(rng: Rng) -> str:
    exponent = rng.choice("eE") + maybe(rng, rng.choice("+-")) + some(rng, digits, 1)
    return maybe(rng, "-") + whole(rng) + maybe(rng, "." + some(rng, digits, 1)) + maybe(rng, exponent)


def email(rng: Rng) -> str:
    user = "".join(some(rng, ascii_lowercase + digits, 1) + gap for gap in [*some(rng, "._-", 0), "@"])
    return (
        user
        + "".join(some(rng, ascii_lowercase, 1) + dot for dot in some(rng, ".", 1))
        + some(rng, ascii_lowercase, 2, 4)
    )


def order(rng: Rng) -> str:
    return f"{some(rng, ascii_uppercase, 2, 3)}-{some(rng, digits, 4, 6)}" + maybe(rng, f"/{rng.getrandbits(16):04x}")


WHOLE, BYTE = r"(0|[1-9]\d*)", r"([1-9]?\d|1\d\d|2[0-4]\d|25[0-5])"
FORMATS: dict[Callable[[Rng], str], str] = {
    ipv4: r"\.".join([BYTE] * 4),
    version: r"\.".join([WHOLE] * 3) + rf"(-[a-z]+(\.{WHOLE})?)?",
    date: r"(19|20)\d\d-(0[1-9]|1[012])-(0[1-9]|[12]\d|3[01])",
    number: rf"-?{WHOLE}(\.\d+)?([eE][-+]?\d+)?",
    email: r"[a-z\d]+([._-][a-z\d]+)*@([a-z]+\.)+[a-z]{2,4}",
    order: r"[A-Z]{2,3}-\d{4,6}(/[a-f\d]{4})?",
}


def labelled(draw: Callable[[Rng], str], count: int, rng: Rng) -> list[tuple[str, list[str]]]:
    """Distinct strings, half of them valid."""
    found: dict[str, bool] = {}
    while len(found) < count:
        is_valid, text = len(found) % 2 == 0, list(draw(rng))
        for _ in range(0 if is_valid else rng.randint(1, 2)):
            at, stray = rng.randrange(max(len(text), 1)), rng.choice(draw(rng))
            pair = text[at : at + 2]
            text[at : at + 2] = rng.choice([[stray, *pair], pair[1:], [stray, *pair[1:]], pair[:1] + pair, pair[::-1]])
        if text and is_valid == bool(re.fullmatch(FORMATS[draw], "".join(text))):
            found.setdefault("".join(text), is_valid)
    return rng.sample([(str(int(is_valid)), list(text)) for text, is_valid in found.items()], count)
