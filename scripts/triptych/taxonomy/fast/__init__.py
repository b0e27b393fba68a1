"""The default method: codon-shaped seeds, small profiles, and a calibrated confidence."""
