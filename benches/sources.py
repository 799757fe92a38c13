#!/usr/bin/env python3
"""Times `extract` on each kind of source, at a usual size and at ten times that.

    benches/sources.py target/release/hedgerow
"""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

SIZES = (1_000, 10_000)
RUNS = 3

Events = list[tuple[str, datetime]]


def icalendar(events: Events, rule: str = "") -> str:
    body = "".join(
        f"BEGIN:VEVENT\nUID:{title}\nSUMMARY:{title}\nDTSTART:{start:%Y%m%dT%H%M%S}\n{rule}END:VEVENT\n"
        for title, start in events
    )
    return f"BEGIN:VCALENDAR\n{body}END:VCALENDAR\n"


def objects(events: Events) -> str:
    return json.dumps([{"@type": "Event", "name": title, "startDate": start.isoformat()} for title, start in events])


def rss(events: Events) -> str:
    item = "<item><title>{}</title><description>&lt;p&gt;On {:%d %B %Y at %H:%M}&lt;/p&gt;</description></item>"
    return f"<rss><channel>{''.join(item.format(*event) for event in events)}</channel></rss>"


KINDS: dict[str, Callable[[Events], str]] = {
    "iCalendar": icalendar,
    "iCalendar, in series of ten": lambda events: icalendar(events[::10], "RRULE:FREQ=DAILY;COUNT=10\n"),
    "JSON": objects,
    "JSON in a page": lambda events: f"<script>window.shows = {objects(events)}</script>",
    "JSON-LD": lambda events: f'<script type="application/ld+json">{objects(events)}</script>',
    "RSS": rss,
    "CSV": lambda events: "title,date\n" + "".join(f"{title},{start:%d %b %Y %H:%M}\n" for title, start in events),
}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def milliseconds(binary: str, source: Path, expected: int) -> float:
    before = children_cpu()
    command = [binary, "extract", str(source), "--now", "2031-01-01", "--format", "jsonl"]
    found = subprocess.run(command, capture_output=True, check=True).stdout.count(b"\n")
    if found != expected:
        sys.exit(f"expected {expected} events, but found {found}")
    return 1000 * (children_cpu() - before)


def main(binary: str) -> None:
    print(f"{'CPU ms':30}", *(f"{size:>8}" for size in SIZES))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source")
        for kind, write in KINDS.items():
            times = []
            for size in SIZES:
                first = datetime(2031, 1, 2, 19)
                source.write_text(write([(f"Show {n}", first + timedelta(days=n % 300)) for n in range(size)]))
                times.append(min(milliseconds(binary, source, size) for _ in range(RUNS)))
            print(f"{kind:30}", *(f"{time:8.0f}" for time in times))


if __name__ == "__main__":
    main(sys.argv[1])
