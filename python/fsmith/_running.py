"""Running a job so that it shows progress, calls back on the caller's thread, and stops on KeyboardInterrupt."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, ParamSpec, TypeAlias, TypeVar

from . import _native
from ._messages import NOWHERE, Origin

Progress: TypeAlias = bool | Callable[[str], object] | None
# Seconds, text such as "5m", or a timedelta.
Time: TypeAlias = Any

SECONDS_BETWEEN_LOOKS = 0.1
# A call that ends sooner shows no progress.
QUIET_SECONDS = 0.5
# How long an interrupted job may take to give its best result. After that it is left to end by itself.
CLOSING_SECONDS = 0.6

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U")


def duration(time: Time) -> str | None:
    """`time` as the library reads it."""
    if time is None or isinstance(time, str):
        return time
    seconds = time.total_seconds() if hasattr(time, "total_seconds") else float(time)
    if not seconds > 0:
        raise ValueError(f"the setting `time` is {time}; make it a number of seconds above zero")
    return f"{max(1, round(min(seconds, 1e9) * 1000))}ms"


def keywords(settings: dict[str, Any]) -> str:
    """Keyword arguments as JSON. One that is None keeps its default, and `class_` is `class`."""

    def as_builtin(value: Any) -> Any:
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"a setting cannot be {value!r}; give a number, a str, a list or a dict")

    settings = {**settings, "time": duration(settings.get("time"))}
    given = {key.rstrip("_"): value for key, value in settings.items() if value is not None}
    return json.dumps(given, default=as_builtin, allow_nan=False)


def counts(**given: Any) -> None:
    """Refuses a setting that is neither None nor a count."""
    for key, value in given.items():
        if value is not None and not hasattr(value, "__index__"):
            raise TypeError(f"the setting `{key}` is {value!r}; make it an int")
        if value is not None and not 0 <= value < 2**63:
            raise ValueError(f"the setting `{key}` is {value}; make it 0 or more, and below 2**63")


class Call:
    """One job, with its cap on time, its threads and its line of progress."""

    def __init__(
        self, progress: Progress = False, threads: int | None = None, time: Time = None, origin: Origin = NOWHERE
    ) -> None:
        counts(threads=threads)
        self._origin = origin
        self.control = _native.Control(duration(time), threads)
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._progress, self._started, self._width = progress, monotonic(), 0
        self._next_look = self._started + (0 if callable(progress) else QUIET_SECONDS)
        # The job's thread sends functions to call, and None when it is done. It gets each result in a list, or an
        # empty one if the caller has left.
        self._requests: SimpleQueue[Callable[[], Any] | None] = SimpleQueue()
        self._replies: SimpleQueue[list[Any]] = SimpleQueue()

    def show_progress(self) -> None:
        if not self._progress or monotonic() < self._next_look:
            return
        self._next_look = monotonic() + 2 * SECONDS_BETWEEN_LOOKS
        line = f"{monotonic() - self._started:.0f}s {self.control.message()}".rstrip()
        if callable(self._progress):
            self._progress(line)
        else:
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)

    def clear_progress(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)

    def on_caller(self, function: Callable[P, T]) -> Callable[P, T]:
        """`function` as the job may call it. It runs on the thread that waits, so its exceptions are raised there."""

        def forward(*arguments: P.args, **named: P.kwargs) -> T:
            self._requests.put(lambda: function(*arguments, **named))
            reply: list[T] = self._replies.get()
            if not reply:
                raise RuntimeError("the call was abandoned")
            return reply[0]

        return forward

    def run(self, job: Callable[[_native.Control], T], finish: Callable[[T], U]) -> U:
        """Does `job` on a thread of its own, and gives what `finish` makes of its result."""
        results: list[T] = []
        errors: list[BaseException] = []

        def work() -> None:
            try:
                results.append(job(self.control))
            except BaseException as error:  # noqa: BLE001
                errors.append(error)
            self._requests.put(None)

        thread = Thread(target=work, name="fsmith", daemon=True)
        thread.start()
        try:
            self._serve()
        except BaseException as error:
            self.control.cancel()
            self._replies.put([])
            thread.join(CLOSING_SECONDS)
            if isinstance(error, KeyboardInterrupt):
                vars(error)["result"] = None
                with suppress(Exception):
                    vars(error)["result"] = finish(results[0])
            raise
        finally:
            self.clear_progress()
        if errors:
            if type(errors[0]) is ValueError:
                errors[0].args = (self._origin.reworded(str(errors[0])),)
            raise errors.pop()
        return finish(results[0])

    def _serve(self) -> None:
        while True:
            try:
                request = self._requests.get(timeout=SECONDS_BETWEEN_LOOKS)
            except Empty:
                pass
            else:
                if request is None:
                    return
                self._replies.put([request()])
            self.show_progress()


def interruptibly(function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """Calls a native function that cannot be cancelled. A KeyboardInterrupt leaves it to end by itself."""
    return Call().run(lambda _: function(*arguments, **named), lambda result: result)


def read(origin: Origin, reader: Callable[P, tuple[T, list[str]]], *arguments: P.args, **named: P.kwargs) -> T:
    """The same for a function that reads data, whose errors and warnings then cite `origin`."""
    data, warnings = Call(origin=origin).run(lambda _: reader(*arguments, **named), lambda result: result)
    origin.warn(warnings)
    return data
