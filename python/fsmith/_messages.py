"""Warnings, and the places that messages cite: lines in a file, and positions in a list."""

import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import NamedTuple

# Of one batch. The rest are counted.
WARNINGS_SHOWN = 5
# The ways in which the library's sentences list lines.
LINES = re.compile(
    r"(Suspect |Wrong |to fit \d+ |: (?=lines \d+ and)|^(?=lines \d+ and))line(s?:? )(\d+(?:, \d+)*(?: and \d+(?= give))?)"
)


class FsmithWarning(UserWarning):
    """Something odd in the data that did not stop the work."""


def warn(messages: Sequence[str]) -> None:
    """Warns, and blames the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    more = [f"and {len(messages) - WARNINGS_SHOWN} more"] if len(messages) > WARNINGS_SHOWN else []
    for message in [*messages[:WARNINGS_SHOWN], *more]:
        warnings.warn(message, FsmithWarning, stacklevel=level)


class Origin(NamedTuple):
    """Where data came from. The library numbers the items of a list as lines, from `first_line` on."""

    name: str = ""
    first_line: int | None = None

    def places(self, lines: Sequence[int]) -> list[int]:
        return [line - (self.first_line or 0) for line in lines]

    def reworded(self, message: str) -> str:
        if self.first_line is None:
            return message

        def shifted(numbers: str) -> str:
            return re.sub(r"\d+", lambda number: str(self.places([int(number[0])])[0]), numbers)

        message = LINES.sub(lambda found: f"{found[1]}position{found[2]}{shifted(found[3])}", message)
        if self.first_line > 1:
            message = message.replace(f"{self.name}:1:", f"{self.name}:")
        return re.sub(rf"(?m)^( *{self.name}):(\d+):", lambda found: f"{found[1]}[{shifted(found[2])}]:", message)

    def warn(self, messages: Sequence[str]) -> None:
        warn([*map(self.reworded, messages[:WARNINGS_SHOWN]), *messages[WARNINGS_SHOWN:]])


NOWHERE = Origin()
