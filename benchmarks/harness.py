"""What the benchmarks share: their options, timing whole commands, and printing tables."""

import argparse
import contextlib
import csv
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

ROOT = Path(__file__).resolve().parents[1]
TRIPTYCH = [sys.executable, ROOT / "scripts" / "run_triptych.py"]
ONE_THREAD = ["--threads", "1", "--force"]

Command = Sequence[str | Path]


class Setting(NamedTuple):
    data: Path
    work: Path
    repeats: int


class Cost(NamedTuple):
    cpu_seconds: float
    peak_megabytes: float


@contextlib.contextmanager
def benchmark(description: str, programs: Mapping[str, str]) -> Iterator[Setting]:
    """Parse the options and check for `programs`, each given with where to get it."""
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--work", type=Path, help="keep the inputs and results in this folder")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder; docs/benchmarks.md describes the data")
    for program, source in programs.items():
        if not shutil.which(program):
            parser.error(f"{program} is not on the PATH; install {source}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        yield Setting(arguments.data.resolve(), work, arguments.repeats)


def run(command: Command) -> Cost:
    """Run a command. Its cost is user and system time, and includes that of its children."""
    # GNU time is in between because a child's peak memory starts from its parent's.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        ["time", "-f", "\n%U %S %M", *command], capture_output=True, env=environment, check=False
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode()}")
    user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    return Cost(user + system, kilobytes * 1024 / 1e6)


def race(title: str, commands: Mapping[str, Command], repeats: int) -> None:
    """Warm the caches, run the commands in turn, and print their median costs. Ours is first."""
    rounds = [[run(command) for command in commands.values()] for _ in range(repeats + 1)][1:]
    costs = [
        Cost(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)
    ]
    print_table(
        title,
        {
            name: {
                "CPU seconds": cost.cpu_seconds,
                "times ours": cost.cpu_seconds / costs[0].cpu_seconds,
                "peak MB": round(cost.peak_megabytes),
            }
            for name, cost in zip(commands, costs, strict=True)
        },
    )


def race_threads(command: Command, repeats: int) -> None:
    def seconds(threads: int) -> float:
        start = time.perf_counter()
        run([*command, "--threads", str(threads)])
        return time.perf_counter() - start

    one, two = (statistics.median(seconds(threads) for _ in range(repeats)) for threads in (1, 2))
    print_table(
        "Elapsed",
        {"triptych": {"seconds, 1 thread": one, "seconds, 2 threads": two, "speed-up": one / two}},
    )


def print_table(title: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    """Print Markdown, with a row for each measure and a column for each tool."""
    print(f"\n| {title} | {' | '.join(rows)} |\n|---|{'--:|' * len(rows)}")
    for measure in next(iter(rows.values())):
        values = (row[measure] for row in rows.values())
        cells = (f"{value:,}" if isinstance(value, int) else f"{value:.2f}" for value in values)
        print(f"| {measure} | {' | '.join(cells)} |", flush=True)


def read_text(path: Path) -> str:
    with xopen(path, "rt", threads=0) as file:
        return file.read()


def read_tsv(path: Path) -> list[dict[str, str]]:
    return list(
        csv.DictReader(read_text(path).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    )


def percent(outcomes: Sequence[bool]) -> float:
    return 100 * sum(outcomes) / max(len(outcomes), 1)
