"""Name the image in the tools' macros, as the tests and the release do.

python containers/name_image.py IMAGE MACROS.xml...

The committed macros name none, so that no copy of them names one that cannot be pulled.
"""

import sys
from pathlib import Path
from xml.sax.saxutils import escape

EMPTY = '<xml name="container"/>'


def name_image(image: str, macros: Path) -> None:
    text = macros.read_text("utf-8")
    if EMPTY not in text:
        raise SystemExit(f"{macros}: it has no {EMPTY}")
    filled = f'<xml name="container"><container type="docker">{escape(image)}</container></xml>'
    macros.write_text(text.replace(EMPTY, filled), "utf-8")


if __name__ == "__main__":
    for path in sys.argv[2:]:
        name_image(sys.argv[1], Path(path))
