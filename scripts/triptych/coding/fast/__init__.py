"""The default method: four frameshift-aware readers of codons feed a small RBF model."""
