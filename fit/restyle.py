"""Copies of real pages with some of their markup taken away.

Sites differ most in what their markup gives away. A copy has the same events, so the model learns to
read them without any one kind of hint.
"""

import dataclasses
import random
import re
from pathlib import Path

from pages import Page

COPIES = 3
# Each is a pattern and what replaces it.
CHANGES = [
    (rb"""\s(?:class|id|itemprop)=(?:"[^"]*"|'[^']*'|[^\s>]+)""", rb""),
    (rb"(</?)h[2-6]\b", rb"\1div"),
    (rb"(</?)(?:b|strong|em|time)\b", rb"\1span"),
    (rb"""\s(?:href|alt|title)=(?:"[^"]*"|'[^']*'|[^\s>]+)""", rb""),
    (rb"(</?)(?:ul|ol|li|p|dl|dt|dd|article|section|main)\b", rb"\1div"),
]


def pages(folder: Path, real: list[Page]) -> list[Page]:
    folder.mkdir(exist_ok=True)
    copies: list[Page] = []
    for page in real:
        chance = random.Random(page.name)
        for _ in range(COPIES if page.file.suffix == ".html" else 0):
            html = page.file.read_bytes()
            for pattern, replacement in chance.sample(CHANGES, 2):
                html = re.sub(pattern, replacement, html, flags=re.IGNORECASE)
            file = folder / f"{len(copies)}.html"
            file.write_bytes(html)
            copies.append(dataclasses.replace(page, file=file, days={}, is_scored=False, weight=1 / COPIES))
    return copies
