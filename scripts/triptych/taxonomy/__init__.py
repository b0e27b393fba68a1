"""Who is there? Reads to taxa."""

from triptych.taxonomy.build import build_database
from triptych.taxonomy.classify import Classifier, classify_reads
from triptych.taxonomy.database import TaxonomyDatabase

__all__ = ["Classifier", "TaxonomyDatabase", "build_database", "classify_reads"]
