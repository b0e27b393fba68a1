"""`triptych coding`."""

from pathlib import Path
from typing import Any

import click

from triptych.cli.common import PATH, method_option, name_option, output_options, print_summary
from triptych.core.progress import log


@click.group()
def coding() -> None:
    """Which transcripts code? Coding or non-coding, despite frameshifts."""


@coding.command()
@click.option(
    "--coding", type=PATH, metavar="FASTA", required=True, help="mRNAs, on their sense strand."
)
@click.option("--noncoding", type=PATH, metavar="FASTA", required=True, help="Non-coding RNAs.")
@method_option
@name_option
@output_options("MODEL", "the model")
def train(output: Path, **options: Any) -> None:
    """Train a model on your own transcripts.

    A header may give the CDS as cds=START-END (1-based, with the stop codon); otherwise the
    longest ORF is taken.
    """
    from triptych.coding import train_model

    included = train_model(output=output, **options)["included"]
    sizes = (f"{included[label]:,}" for label in ("coding", "noncoding"))
    log.info(
        "Trained on %s coding and %s non-coding transcripts. The model is in %s", *sizes, output
    )


@coding.command()
@click.argument("transcripts", type=PATH)
@click.option(
    "--model",
    type=PATH,
    metavar="MODEL",
    show_default="the built-in model",
    help="From 'coding train'.",
)
@method_option
@output_options("DIR", "the results")
def predict(transcripts: Path, output: Path, **options: Any) -> None:
    """Tell coding transcripts from non-coding ones, on either strand.

    TRANSCRIPTS is FASTA or FASTQ, plain or compressed; - is standard input.
    """
    from triptych.coding import predict_transcripts

    print_summary(predict_transcripts(transcripts, output=output, **options), output)
