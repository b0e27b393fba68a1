"""Woods as published: a random forest names a category, and an outside aligner searches it."""
