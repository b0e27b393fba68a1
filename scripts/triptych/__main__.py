"""`python -m triptych`."""

from triptych.cli import run

run()
