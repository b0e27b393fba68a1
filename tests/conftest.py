import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

# Set before triptych is imported: the tests keep their kernels and index out of the user's cache.
os.environ.setdefault(
    "TRIPTYCH_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "triptych")
)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command line in an empty folder, which is also the test's working directory."""
    from triptych.cli import main

    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, status=0):
        outcome = Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome.stderr
        return outcome

    return run_command


@pytest.fixture
def refused(run):
    """Run a command that must fail with one line and write nothing, and return that line."""

    def run_command(*arguments, status=1):
        before = sorted(Path().rglob("*"))
        message = run(*arguments, "-o", "new/out", status=status).stderr
        assert message.startswith("triptych: error: ")
        assert message.count("\n") == 1
        assert sorted(Path().rglob("*")) == before
        return message

    return run_command
