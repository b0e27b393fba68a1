"""Train both built-in coding models, or judge the recipe of `fast` by leaving out species.

    python recipes/coding_models.py DATA/coding/train FUNGI/train [--leave-out]

Each folder has a FASTA file for each species, with `label=coding|noncoding`, `class=` and `cds=`
in the headers. `fungi.py` writes the second.
"""

import argparse
import collections
import re
from pathlib import Path

import numpy as np

from triptych.coding.codes import STANDARD, Code
from triptych.coding.examples import Example, find_cds, without_redundant
from triptych.coding.fast.method import Fast
from triptych.coding.fast.training import READ_MIX, fit_fast
from triptych.coding.method import Setting
from triptych.coding.model import BUILTIN, FORMATS
from triptych.coding.predictor import judge
from triptych.coding.reads import make_reads
from triptych.coding.train import write_model
from triptych.core.alphabets import DNA
from triptych.core.database import staged_database
from triptych.core.sequences import open_sequences

# mRNAs with ORFs under 100 codons are far commoner in the data than in a transcriptome.
CLASS_WEIGHTS = {"small_orf": 0.15}
# Many of its short annotated genes are doubtful.
SPECIES_WEIGHTS = {"trypanosoma_brucei": 0.3}
LEFT_OUT_IN_TURN = (
    ("mus_musculus", "leptospira_kirschneri", "neurospora_crassa"),
    ("arabidopsis_thaliana", "streptococcus_pneumoniae", "bacteria_mixed"),
    ("caenorhabditis_elegans", "schizosaccharomyces_pombe", "candida_albicans"),
)


def read_species(path: Path) -> list[Example]:
    """Read a file. Within each label, a species weighs by the square root of its size."""
    species, examples, code = path.name.split(".")[0], [], Code.of(STANDARD)
    with open_sequences(path, DNA) as batches:
        for batch in batches:
            for title, bases in zip(batch.titles.tolist(), batch, strict=True):
                tags = dict(re.findall(r" (\w+)=(\S+)", title))
                cds = find_cds(path, title, bases, code) if tags["label"] == "coding" else None
                weight = CLASS_WEIGHTS.get(tags["class"], 1) * SPECIES_WEIGHTS.get(species, 1)
                examples.append(Example(bases, cds, species, weight, tags["class"] != "fragment"))
    sizes = collections.Counter(bool(example.cds) for example in examples)
    return [one._replace(weight=one.weight / sizes[bool(one.cds)] ** 0.5) for one in examples]


def leave_out(examples: list[Example]) -> None:
    """Print the share of each class that is called coding, for each kind of read and species."""
    print("left out", "class", *(damage.lengths or "clean" for damage in READ_MIX), sep="\t")
    for group in LEFT_OUT_IN_TURN:
        kept = [one for one in examples if one.species not in group]
        model, members = (
            Fast(fit_fast(kept, 1, lambda _: None, settings=1), Setting()),
            collections.defaultdict(list),
        )
        for number, one in enumerate(examples):
            if one.species in group:
                members[one.species, "coding" if one.cds else "noncoding"].append(number)
        for names, numbers in members.items():
            reads = (
                make_reads(examples, np.array(numbers), damage, np.random.default_rng(0))[0]
                for damage in READ_MIX
            )
            shares = (
                np.mean(judge(model.describe(own), model.classifiers)[0] >= 0.5) for own in reads
            )
            print(*names, *(f"{share:.1%}" for share in shares), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--leave-out", action="store_true")
    parser.add_argument("--method", choices=FORMATS, help="train only this one")
    arguments = parser.parse_args()
    files = [path for folder in arguments.folders for path in sorted(folder.glob("*.fa.xz"))]
    everything = [example for path in files for example in read_species(path)]
    examples = without_redundant(everything)
    if arguments.leave_out:
        leave_out(examples)
        return
    for method in [arguments.method] if arguments.method else FORMATS:
        description = {
            "name": f"built-in {method} model",
            "sources": [path.name for path in files],
            "left_out": {"redundant": len(everything) - len(examples)},
        }
        with staged_database(BUILTIN / method, FORMATS[method], force=True) as folder:
            write_model(folder, method, examples, description, threads=2)


if __name__ == "__main__":
    main()
