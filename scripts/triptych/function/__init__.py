"""What can they do? Proteins to COG functions."""

from triptych.function.annotate import Annotator, annotate_proteins
from triptych.function.build import build_database
from triptych.function.builtin import open_builtin
from triptych.function.database import FunctionDatabase

__all__ = ["Annotator", "FunctionDatabase", "annotate_proteins", "build_database", "open_builtin"]
