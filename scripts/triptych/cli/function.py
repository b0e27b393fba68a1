"""`triptych function`."""

from pathlib import Path
from typing import Any

import click

from triptych.cli.common import (
    PATH,
    Number,
    method_option,
    name_option,
    output_options,
    print_summary,
)
from triptych.core.progress import log


@click.group()
def function() -> None:
    """What can they do? Proteins to COG functions."""


@function.command()
@click.argument("proteins", type=PATH)
@click.option(
    "--labels",
    type=PATH,
    metavar="LABELS.tsv",
    required=True,
    help="Columns: protein, cog; categories, unless defined; start and end for a domain.",
)
@click.option(
    "--definitions",
    type=PATH,
    metavar="TSV",
    help="Columns: cog, categories, name. NCBI's def.tab is read as it is.",
)
@method_option
@name_option
@output_options("DB", "the database")
def build(proteins: Path, output: Path, **options: Any) -> None:
    """Build a database from labelled proteins."""
    from triptych.function import build_database

    manifest = build_database(proteins, output=output, **options)
    for reason, left_out in manifest["left_out"].items():
        if left_out["count"]:
            count, example = f"{left_out['count']:,}", left_out["examples"][0]
            log.warning("Left out %s %s, such as %r", count, reason.replace("_", " "), example)
    sizes = (f"{manifest['included'][key]:,}" for key in ("entries", "cogs"))
    log.info("%s proteins or domains in %s COGs. The database is in %s", *sizes, output)


@function.command()
@click.argument("sequences", type=PATH)
@click.option(
    "--db",
    "database",
    type=PATH,
    metavar="DB",
    show_default="the built-in COG database",
    help="From 'function build'.",
)
@click.option(
    "--input-type",
    type=click.Choice(["proteins"]),
    help="State what the sequences are. Without it, those that look like DNA are refused.",
)
@click.option(
    "--evalue", type=Number(0, min_open=True), default=1e-6, help="Largest e-value to accept."
)
@method_option
@output_options("DIR", "the results")
def annotate(sequences: Path, output: Path, **options: Any) -> None:
    """Give each protein the COG of its best hit.

    SEQUENCES is FASTA, plain or compressed; - is standard input.
    """
    from triptych.function import annotate_proteins

    print_summary(annotate_proteins(sequences, output=output, **options), output)
