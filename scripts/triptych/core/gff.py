"""The parts of GFF3 that need care."""

from urllib.parse import quote

HEADER = "##gff-version 3\n"


def escape(name: str) -> str:
    """Percent-encode a name, so that it can be a sequence's id or an attribute's value."""
    return quote(name, safe=":^*$@!+?|", errors="surrogateescape").replace("~", "%7E")
