"""Runs a command, and measures what it cost. Every benchmark times other programs through this. Linux only."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Run:
    """What one command printed and cost. CPU time is user and system time, and includes child processes."""

    command: Sequence[str | Path]
    status: int
    output: str
    errors: str
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float

    @property
    def passed_cpu_limit(self) -> bool:
        return self.status == -signal.SIGXCPU

    def checked(self, statuses: Sequence[int] = (0,)) -> "Run":
        """This run, if it ended with one of `statuses`. Otherwise the benchmark stops."""
        if self.status not in statuses:
            sys.exit(f"{' '.join(map(str, self.command))} ended with status {self.status}:\n{self.errors[-2000:]}")
        return self

    def json(self) -> dict[str, Any]:
        return dict(json.loads(self.output))


def run(
    command: Sequence[str | Path],
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    cpu_limit: int | None = None,
) -> Run:
    """Runs a command to its end, or for `cpu_limit` CPU seconds. `environment` is added to this process's own."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        variables = {**os.environ, **(environment or {})}
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=errors)
        if cpu_limit is not None:
            # SIGXCPU would otherwise leave a core file.
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (cpu_limit, cpu_limit + 1))
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Run(
            command,
            process.returncode,
            output.read().decode(),
            errors.read().decode(errors="replace"),
            usage.ru_utime + usage.ru_stime,
            wall_seconds,
            usage.ru_maxrss / 1024,
        )
