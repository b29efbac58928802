"""What the manual shows."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_CODE = [code for page in PAGES for code in re.findall(r"`+([^`]+)`+", page.read_text(encoding="utf-8"))]
#: Every word that is set as code.
SHOWN = set(re.findall(r"\w+", " ".join(_CODE)))
