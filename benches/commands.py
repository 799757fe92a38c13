#!/usr/bin/env python3
"""Times every command and HTTP route, on a small installation and on one ten times the size.

    benches/commands.py [--sites 20 200] [--bin target/release/hedgerow]

Needs Linux and nginx. Each site has 20 events, and a page given to a command has one for each site.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from daemon import HOSTS, Daemon, nginx, page, wait_until

RUNS = 7
RULES = """event(<LI>, #001, </LI>)
term((<H3>, @X, </H3>, #001), (EVENT, @X))
record((EVENT), (EVENT.CSV))
"""
COMMANDS = """--version
date 2031-04-09T19:00
check
crawl
crawl s0
extract a.html
add a.html --sites added{run}
learn a.html b.html --output pattern
match pattern a.html
rules page.rules a.html --out out
events
events --search hall
events --format jsonl
events --format csv
events --format ics
status
log s0
patterns s0
sightings 1
history 1
why 1 2
doubtful
decisions
hide 3
unhide 3
import records.jsonl
rebuild
index
backup copy{run}.db""".splitlines()
ROUTES = "/ /month /?q=hall /events/1 /events.json /events.csv /events.ics /sites /sites/s0 /metrics /healthz".split()


def milliseconds(work: Callable[[int], object]) -> float:
    times = []
    for run in range(RUNS):
        began = time.perf_counter()
        work(run)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def measure(binary: Path, scratch: Path, sites: int) -> dict[str, float]:
    def command(line: str, run: int) -> None:
        done = subprocess.run([binary, *line.format(run=run).split()], cwd=scratch, capture_output=True, check=False)
        assert done.returncode == 0, (line, done.stderr)

    def get(url: str, _run: int) -> None:
        with urllib.request.urlopen(url) as reply:
            reply.read()

    for folder in "sites", "www":
        (scratch / folder).mkdir()
    (scratch / "a.html").write_text(page(-1, sites))
    (scratch / "b.html").write_text(page(-2, sites + 1))
    (scratch / "page.rules").write_text(RULES)
    records = ({"site": "file", "source_id": str(n), "title": f"Talk {n}", "starts_at": "2031-04-09"} for n in range(sites))
    (scratch / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    with nginx(scratch) as port:
        for n in range(sites):
            (scratch / f"www/{n}").write_text(page(n, 20))
            url = f"http://{HOSTS[n % len(HOSTS)]}:{port}/{n}"
            (scratch / f"sites/s{n}.toml").write_text(f'url = "{url}"\ndelay = "0s"\nmax_pages = 1\ntimezone = "UTC"\n')
        figures = {line.replace("{run}", ""): milliseconds(partial(command, line)) for line in COMMANDS}
        with closing(Daemon(binary, scratch, None)) as daemon:
            wait_until(daemon.is_healthy)
            time.sleep(2)
            for route in ROUTES:
                figures[f"GET {route}"] = milliseconds(partial(get, f"http://127.0.0.1:{daemon.port}{route}"))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, nargs="+", default=[20, 200])
    parser.add_argument("--bin", type=Path, default=Path("target/release/hedgerow"))
    args = parser.parse_args()
    columns = []
    for sites in args.sites:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append({"milliseconds, by sites": sites} | measure(args.bin.resolve(), Path(scratch), sites))
    for name in columns[0]:
        print(f"{name:40}" + "".join(f"{round(column[name], 1):>10,}" for column in columns))


if __name__ == "__main__":
    main()
