"""Labelled pages, and what counts as reading one rightly."""

import itertools
import json
import unicodedata
import zlib
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
FOLDS = 5


@dataclass
class Page:
    name: str
    file: Path
    url: str
    today: str
    timezone: str
    events: list[Json]
    encoding: str | None = None
    # Figures are given for each group. "partial" says that not every event is labelled.
    group: str = "pages"
    # Pages that were written for the purpose are fitted to, but give no figure.
    is_real: bool = True
    is_scored: bool = True
    weight: float = 1.0
    days: dict[int, list[Json]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for event in self.events:
            self.days.setdefault(int(event["starts_at"][8:10]), []).append(event)

    @property
    def fold(self) -> int:
        """All the pages of a site are in one fold."""
        return zlib.crc32((site_of(self.url) if self.is_real else self.name).encode()) % FOLDS

    @property
    def is_whole(self) -> bool:
        return self.group != "partial"

    def on(self, date: Json) -> list[Json]:
        """The events that start on a date as the page writes it, perhaps with no month or year."""
        return [
            event
            for month, day in date["days"]
            for event in self.days.get(day, [])
            if month in (None, int(event["starts_at"][5:7]))
            and abs((date["year"] or int(event["starts_at"][:4])) - int(event["starts_at"][:4])) <= 1
        ]


def site_of(url: str) -> str:
    labels = (urlsplit(url).hostname or url).removeprefix("www.").split(".")
    is_shared_suffix = len(labels) > 2 and (len(labels[-2]) <= 3 or labels[-2] in ("github", "example"))
    return ".".join(labels[-3:] if is_shared_suffix else labels[-2:])


def load(folder: Path, is_scored: bool) -> list[Page]:
    pages = []
    for path in sorted(folder.glob("*/case.json")):
        case = json.loads(path.read_text())
        for number, page in enumerate(case["pages"]):
            pages.append(
                Page(
                    name=path.parent.name + (f"/{number}" if number else ""),
                    file=path.parent / page["file"],
                    url=page["url"],
                    today=page["today"],
                    timezone=case["timezone"],
                    events=page["events"],
                    encoding=case.get("encoding"),
                    group=case.get("group", "pages") if page["events"] else "none",
                    is_scored=is_scored,
                )
            )
    return pages


def load_written(folder: Path, group: str) -> list[Page]:
    """Pages that open with a comment that lists their events. Its first line may give an address and a day."""
    pages = []
    for file in sorted(folder.rglob("*.html")):
        first, *lines = file.read_text().partition("-->")[0].splitlines()
        rows = [[cell.strip() for cell in line.split("|")] for line in lines if line]
        events = [{"starts_at": row[0], "title": row[1], "place": row[2] or None} for row in rows]
        url, today = first.split()[1:] if "https://" in first else ("https://example.org/events", "2027-03-01")
        pages.append(Page(file.stem, file, url, today, "UTC", events, group=group, is_real=False))
    return pages


@lru_cache(maxsize=1 << 16)
def folded(text: str | None) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text or "").casefold()))


def closeness(label: str | None, text: str | None) -> float:
    """1 for the same text, less for one that is near enough to count, and otherwise 0."""
    wanted, found = folded(label), folded(text)
    if not wanted or not found:
        return 0.0
    if wanted in found:
        return len(wanted) / len(found) if len(found) <= len(wanted) + max(len(wanted), 30) else 0.0
    if found in wanted:
        return len(found) / len(wanted) if len(found) >= 0.4 * len(wanted) else 0.0
    if not 0.5 < len(found) / len(wanted) < 2:
        return 0.0
    one, other = Counter(itertools.pairwise(wanted)), Counter(itertools.pairwise(found))
    overlap = 2 * (one & other).total() / max(1, one.total() + other.total())
    return 0.9 * overlap if overlap >= 0.7 else 0.0


def title_closeness(label: Json, text: str | None) -> float:
    others = (0.9 * closeness(title, text) for title in label.get("other_titles", []))
    return max([closeness(label["title"], text), *others])


def compare(labels: list[Json], events: list[Json]) -> tuple[float, list[bool]]:
    """A page's F1, and whether each labelled place was read."""
    left, places, right = list(events), [], 0
    for label in sorted(labels, key=lambda label: (not label["title"], -len(label["starts_at"]))):
        for event in left:
            if event["starts_at"].startswith(label["starts_at"]) and (
                not label["title"] or title_closeness(label, event["title"])
            ):
                left.remove(event)
                right += 1
                places += [closeness(label["place"], event["place"]) > 0] * bool(label["place"])
                break
    optional = tuple(start for label in labels for start in label.get("other_starts", []))
    invented = sum(not event["starts_at"].startswith(optional) for event in left)
    return 2 * right / max(1, right + len(labels) + invented), places
