from pathlib import Path

import pytest

from helpers import read_rows, write_fasta


@pytest.fixture
def annotate(run):
    def annotate_proteins(proteins, *options):
        path = proteins if isinstance(proteins, Path) else write_fasta("in.faa", proteins)
        run("function", "annotate", path, *options, "-o", "out", "--force")
        return read_rows("out/function.tsv")

    return annotate_proteins


@pytest.fixture
def build(run):
    def build_from(proteins, labels, *options):
        Path("labels.csv").write_text(labels)
        return run(
            "function",
            "build",
            write_fasta("ref.faa", proteins),
            "--labels",
            "labels.csv",
            *options,
            "-o",
            "db",
        )

    return build_from
