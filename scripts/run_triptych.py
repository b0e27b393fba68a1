"""Run the package that lies beside this file, as the Galaxy tools do."""

from triptych.cli import run

run()
