#!/usr/bin/env python3
"""Times reading a generated PDF, and `add --from` on generated sites that are given by their home pages.

    benches/adding.py [--pages 20] [--sites 300] [--delay 1s] [--bin target/release/hedgerow]

Needs Linux and nginx. The sites share 200 loopback hosts. Every third has its events in a linked PDF.
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from commands import milliseconds

from daemon import HOSTS, nginx, page

ROWS = 40
COLUMNS = [50, 180, 250, 430, 545]
SUBJECTS = ["Planning", "Finance", "Parks", "Library", "Housing", "Transport", "Licensing"]


def sheet(number: int) -> str:
    """A page that is one ruled table."""
    marks = [f"{x} 760 m {x} {760 - 16 * (ROWS + 1)} l S" for x in COLUMNS]
    marks += [f"{COLUMNS[0]} {760 - 16 * row} m {COLUMNS[-1]} {760 - 16 * row} l S" for row in range(ROWS + 2)]
    rows = [["Date", "Time", "Event", "Venue"]]
    for n in range(number * ROWS, (number + 1) * ROWS):
        day = date.today() + timedelta(1 + n // 3)
        rows.append([f"{day:%B %d, %Y}", f"{1 + n % 3 * 3}:30 PM", f"{SUBJECTS[n % 7]} Committee", f"Room {n % 4 + 1}"])
    for row, cells in enumerate(rows):
        marks += [f"BT /F 10 Tf {x + 4} {748 - 16 * row} Td ({text}) Tj ET" for x, text in zip(COLUMNS, cells)]
    return "\n".join(marks)


def pdf(pages: int) -> str:
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(pages))
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {pages}/MediaBox[0 0 595 842]/Resources{font}>>"]
    for marks in map(sheet, range(pages)):
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(marks)}>>stream\n{marks}\nendstream")
    file, places = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        places += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return f"{file}xref\n0 {size}\n{places}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"


def run(binary: Path, scratch: Path, line: str, _run: int = 0) -> list[str]:
    done = subprocess.run([binary, *line.split()], cwd=scratch, capture_output=True, text=True, check=False)
    return done.stdout.splitlines()


def time_document(binary: Path, scratch: Path, pages: int) -> None:
    (scratch / "long.pdf").write_text(pdf(pages))
    for command in "convert", "extract":
        print(f"{command}, {pages} pages: {milliseconds(partial(run, binary, scratch, f'{command} long.pdf')):.0f} ms")
    print(f"events: {len(run(binary, scratch, 'extract long.pdf --format jsonl'))} of {pages * ROWS}")
    print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


def time_list(binary: Path, scratch: Path, sites: int, delay: str) -> None:
    (scratch / "hedgerow.toml").write_text(f'[defaults]\ndelay = "{delay}"\n')
    for n in range(sites):
        folder = scratch / f"www/site{n}"
        folder.mkdir(parents=True)
        (folder / "index.html").write_text("<nav><a href=about>About</a> <a href=news>News</a> <a href=events>Events</a></nav>")
        (folder / "news").write_text("<h1>News</h1><p>The roof has been mended.</p>")
        (folder / "events").write_text(page(n, 20) if n % 3 else "<a href=dates.pdf>Meeting schedule (PDF)</a>")
        (folder / "dates.pdf").write_text(pdf(1))
    with nginx(scratch) as port:
        rows = (f"Site {n},http://{HOSTS[n % len(HOSTS)]}:{port}/site{n}/\n" for n in range(sites))
        (scratch / "list.csv").write_text("name,url\n" + "".join(rows))
        for name in "first run", "second run":
            began = time.perf_counter()
            results = Counter(json.loads(row)["result"] for row in run(binary, scratch, "add --from list.csv --format jsonl"))
            print(f"add --from, {sites} sites, {name}: {time.perf_counter() - began:.2f} s, {dict(results)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--sites", type=int, default=300)
    parser.add_argument("--delay", default="1s")
    parser.add_argument("--bin", type=Path, default=Path("target/release/hedgerow"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        time_document(args.bin.resolve(), Path(scratch), args.pages)
        time_list(args.bin.resolve(), Path(scratch), args.sites, args.delay)


if __name__ == "__main__":
    main()
