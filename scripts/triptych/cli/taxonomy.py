"""`triptych taxonomy`."""

import json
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
def taxonomy() -> None:
    """Who is there? Reads to taxa."""


@taxonomy.command()
@click.argument("table", metavar="GENOMES.tsv", type=PATH)
@click.option(
    "--taxdump", type=PATH, metavar="DIR", help="Folder of NCBI's nodes.dmp and names.dmp."
)
@click.option(
    "--files", type=PATH, hidden=True, help="For Galaxy: JSON pairs of a name and a path."
)
@method_option
@name_option
@output_options("DB", "the database")
def build(table: Path, files: Path | None, output: Path, **options: Any) -> None:
    """Build a database from reference genomes.

    GENOMES.tsv has the columns id, file (a FASTA file, relative to the table), and either lineage
    (as in GTDB) or, with --taxdump, taxid.
    """
    from triptych.taxonomy import build_database

    if files:
        options["files"] = [(name, Path(path)) for name, path in json.loads(files.read_bytes())]
    genomes = build_database(table, output, **options)["included"]
    bases = sum(genome["bases"] for genome in genomes)
    log.info(
        "%s genomes, %s bases. The database is in %s", f"{len(genomes):,}", f"{bases:,}", output
    )


@taxonomy.command()
@click.argument("reads", type=PATH)
@click.argument("mates", type=PATH, required=False)
@click.option(
    "--db", "database", type=PATH, metavar="DB", required=True, help="From 'taxonomy build'."
)
@click.option(
    "--min-confidence",
    type=Number(0, 1),
    default=0.8,
    help="For the genus and above. Below it, the call moves to a higher rank.",
)
@click.option(
    "--min-species-confidence",
    type=Number(0, 1),
    default=0.5,
    help="For the species, whose genus must be confident too.",
)
@output_options("DIR", "the results")
def classify(reads: Path, mates: Path | None, output: Path, **options: Any) -> None:
    """Give each read, pair or contig a taxon.

    READS and MATES are FASTA or FASTQ, plain or compressed; - is standard input.
    """
    from triptych.taxonomy import classify_reads

    print_summary(classify_reads(reads, mates, output=output, **options), output)
