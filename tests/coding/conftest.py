import pytest

from helpers import read_rows, write_fasta


@pytest.fixture
def predict(run):
    def predict_transcripts(transcripts, *options):
        run(
            "coding", "predict", write_fasta("in.fa", transcripts), *options, "-o", "out", "--force"
        )
        return read_rows("out/coding.tsv")

    return predict_transcripts
