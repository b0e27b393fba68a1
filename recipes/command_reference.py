"""Write docs/commands.md from the commands' own help. A test checks that it is current."""

import re
from pathlib import Path

import click

from triptych.cli import triptych

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
COMMON = ("--output", "--force", "--threads", "--help")
INTRODUCTION = """\
# Commands

`recipes/command_reference.py` writes this page from what `triptych COMMAND --help` prints.
Options that most commands share:

| Option | Does |
|---|---|
| `-o`, `--output DIR` | The folder to write |
| `--force` | Replaces what an earlier run wrote there; `run` then redoes every sample |
| `--threads N` | By default the usable cores, up to 8. Results do not depend on it. |
"""


def sections(command: click.Command, context: click.Context) -> list[str]:
    if isinstance(command, click.Group):
        return [
            section
            for name, own in command.commands.items()
            if not own.hidden
            for section in sections(own, click.Context(own, context, name))
        ]
    options = (
        own.get_help_record(context) for own in command.params if not {*own.opts} & {*COMMON}
    )
    rows = [f"| `{flags}` | {text} |" for flags, text in map(tidied, filter(None, options))]
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    text = "\n".join(line.strip("\b ") for line in (command.help or "").strip().splitlines())
    parts = [f"## {context.command_path.removeprefix('triptych ')}", f"`{usage}`", text]
    return ["\n\n".join(parts + ["\n".join(["| Option | |\n|---|---|", *rows])] * bool(rows))]


def tidied(cells: tuple[str, str]) -> list[str]:
    """Leave out the ranges of numbers, and escape what would end a cell."""
    short = (re.sub(r"; [^;\]]*x[<>][^;\]]*| \[\S*x[<>]\S*\]", "", cell) for cell in cells)
    return [" ".join(cell.split()).replace("|", r"\|") for cell in short]


def reference() -> str:
    context = click.Context(triptych, info_name="triptych", show_default=True)
    return "\n\n".join([INTRODUCTION.rstrip(), *sections(triptych, context)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
