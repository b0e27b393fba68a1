"""`report.html`: a result's headline numbers on one self-contained page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from triptych import __version__


class Breakdown(NamedTuple):
    """Counts to show beside the statuses. `key` is their name in `summary.json`."""

    key: str
    title: str
    counts: Mapping[str, float]


def render_report(
    question: str, citation: str, summary: Mapping[str, Any], breakdown: Breakdown
) -> str:
    source = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    template: jinja2.Template = jinja2.Template(
        source, autoescape=True, undefined=jinja2.StrictUndefined
    )
    return template.render(
        summary, question=question, citation=citation, breakdown=breakdown, version=__version__
    )
