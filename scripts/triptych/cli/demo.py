"""`triptych demo`."""

import json
import shlex
import shutil
from pathlib import Path

import click

from triptych.cli.coding import coding
from triptych.cli.common import output_options
from triptych.cli.function import function
from triptych.cli.taxonomy import taxonomy
from triptych.core.staging import staged_folder, write_record

_DATA = Path(__file__).parents[1] / "data" / "demo"
_RECORD = "contents.json"
_LINES_SHOWN = 6

# What each step shows, its command (./ is the demo's folder), and the counts to print.
_STEPS = (
    (
        "Who is there? First, a small database of four real genomes.",
        "taxonomy build ./input/genomes.tsv -o ./taxonomy-db",
        None,
    ),
    (
        "Real Nanopore reads of Escherichia coli.",
        "taxonomy classify ./input/nanopore.fastq.xz --db ./taxonomy-db -o ./taxonomy",
        "commonest_calls",
    ),
    (
        "SIMULATED pairs: 400 each from other strains of the four species, and 400 from\n"
        "Streptococcus suis, which has no close relative in the database.",
        "taxonomy classify ./input/simulated_1.fastq.xz ./input/simulated_2.fastq.xz "
        "--db ./taxonomy-db -o ./taxonomy-pairs",
        "commonest_calls",
    ),
    (
        "What can they do? Real proteins of Leptospira kirschneri.",
        "function annotate ./input/proteins.faa.xz -o ./function",
        "categories",
    ),
    (
        "Which transcripts code? Real fruit fly transcripts: 100 mRNAs and 100 non-coding RNAs.",
        "coding predict ./input/transcripts.fasta.xz -o ./coding",
        None,
    ),
)


@click.command()
@output_options("DIR", "the inputs and results")
def demo(output: Path, force: bool, threads: int) -> None:
    """Run all three panels on bundled real data, printing each command."""
    names = sorted(path.name for path in _DATA.iterdir())
    with staged_folder(output / "input", _RECORD, names, force=force) as folder:
        for name in names:
            shutil.copyfile(_DATA / name, folder / name)
        write_record(folder / _RECORD, {"files": names})
    click.echo(
        "The first run compiles the kernels and indexes the COG database; later ones are quick."
    )

    panels = {group.name: group for group in (taxonomy, function, coding)}
    root = output.absolute() if str(output).startswith("-") else output
    for story, command, counts in _STEPS:
        words = [str(root / word) if word.startswith("./") else word for word in command.split()]
        results = Path(words[-1])
        words += ["--threads", str(threads), *["--force"] * force]
        click.secho(f"\n{story}", bold=True)
        click.echo(f"$ triptych {shlex.join(words)}")
        panel = panels[words[0]]
        with panel.make_context(words[0], words[1:]) as context:
            panel.invoke(context)
        if counts:
            found = json.loads((results / "summary.json").read_bytes())[counts]
            for name in sorted(found, key=found.get, reverse=True)[:_LINES_SHOWN]:
                click.echo(f"{found[name]:8,.0f}  {name}")
    click.echo(f"\nDone. Each result folder in {output} has a table and a report.html.")
