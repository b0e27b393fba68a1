"""Train the built-in coding model, or cross-validate its recipe by leaving out species.

    python recipes/coding_model.py DATA/coding/train [--cross-validate]

The folder has a FASTA file for each species, with `label=coding|noncoding`, `class=` and `cds=`
in the headers.
"""

import argparse
import collections
import re
from pathlib import Path

import numpy as np

from triptych.coding.examples import Example, find_cds, make_reads
from triptych.coding.features import Reader
from triptych.coding.model import BUILTIN, FORMAT
from triptych.coding.train import READ_MIX, fit_model, write_model
from triptych.core.alphabets import DNA
from triptych.core.batches import Batch
from triptych.core.database import staged_database
from triptych.core.sequences import open_sequences

# mRNAs with ORFs under 100 codons are far commoner in the data than in a transcriptome.
CLASS_WEIGHTS = {"small_orf": 0.15}
# Many of its short annotated genes are doubtful.
SPECIES_WEIGHTS = {"trypanosoma_brucei": 0.3}
LEFT_OUT_IN_TURN = (
    ("homo_sapiens", "mus_musculus"),
    ("arabidopsis_thaliana", "streptococcus_pneumoniae", "bacteria_mixed"),
    ("caenorhabditis_elegans", "schizosaccharomyces_pombe", "candida_albicans"),
)


def read_species(path: Path) -> list[Example]:
    """Read a file. Within each label, a species weighs by the square root of its size."""
    species, examples = path.name.split(".")[0], []
    with open_sequences(path, DNA) as batches:
        for batch in batches:
            for title, bases in zip(batch.titles.tolist(), batch, strict=True):
                tags = dict(re.findall(r" (\w+)=(\S+)", title))
                cds = find_cds(path, title, bases) if tags["label"] == "coding" else None
                weight = CLASS_WEIGHTS.get(tags["class"], 1) * SPECIES_WEIGHTS.get(species, 1)
                examples.append(Example(bases, cds, species, weight))
    sizes = collections.Counter(bool(example.cds) for example in examples)
    return [one._replace(weight=one.weight / sizes[bool(one.cds)] ** 0.5) for one in examples]


def cross_validate(examples: list[Example]) -> None:
    """Print the balanced accuracy on each kind of read, for each group of species left out."""
    print("left out", *(damage.lengths or "clean" for damage in READ_MIX), sep="\t")
    for group in LEFT_OUT_IN_TURN:
        tables, rbf = fit_model([one for one in examples if one.species not in group], threads=2)
        tested = [one for one in examples if one.species in group]
        cells = []
        for damage in READ_MIX:
            reads, is_coding = make_reads(tested, damage, np.random.default_rng(0))
            called = rbf.probabilities(Reader(tables).read(Batch.of(reads)).features) >= 0.5
            found, rejected = called[is_coding].mean(), 1 - called[~is_coding].mean()
            cells.append(f"{50 * (found + rejected):.1f} ({found:.0%}, {rejected:.0%})")
        print(group[0], *cells, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.glob("*.fa.xz"))
    examples = [example for path in files for example in read_species(path)]
    if arguments.cross_validate:
        cross_validate(examples)
        return
    description = {
        "name": "built-in coding model",
        "sources": [path.name for path in files],
        "left_out": {},
    }
    with staged_database(BUILTIN, FORMAT, force=True) as folder:
        write_model(folder, examples, description, threads=2)


if __name__ == "__main__":
    main()
