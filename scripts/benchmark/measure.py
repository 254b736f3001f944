"""Timing a call or a whole process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ASRSCORE = (sys.executable, "-m", "asrscore")
PEER = (sys.executable, Path(__file__).with_name("peer.py"))
COMPILED_PEER = (sys.executable, Path(__file__).with_name("compiled_peer.py"))

_ENOUGH_SECONDS, _MAX_RUNS = 10, 5


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes

    def errors(self) -> dict[str, int]:
        return {row["arm"]: row["S"] + row["D"] + row["I"] for row in map(json.loads, self.output.splitlines())}

    def rates(self) -> dict[str, float]:
        return {row["arm"]: row["wer"] for row in map(json.loads, self.output.splitlines())}

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def timed(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def once(*command: object) -> Run:
    # A child's peak memory starts at its parent's, so a small parent stands between.
    wrapper = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stderr=s.DEVNULL)"
    wrapper += "; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", wrapper, *map(os.fspath, command)], capture_output=True, check=True
    )
    return Run(time.perf_counter() - start, int(done.stderr) / 1024, done.stdout)


def median_run(*command: object) -> Run:
    runs: list[Run] = []
    while len(runs) < _MAX_RUNS and sum(run.seconds for run in runs) < _ENOUGH_SECONDS:
        runs.append(once(*command))
    return sorted(runs)[len(runs) // 2]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
