"""What joins panels and samples: a whole study, and one input over many jobs."""

from triptych.study.compare import compare_results
from triptych.study.join import join_results
from triptych.study.merge import merge_results
from triptych.study.run import run_study
from triptych.study.split import split_input
from triptych.study.steps import Options

__all__ = [
    "Options",
    "compare_results",
    "join_results",
    "merge_results",
    "run_study",
    "split_input",
]
