"""PORTRAIT as published: one SVM for transcripts with a protein, and one for the others."""
