#!/usr/bin/env python3
"""Crawls a few ever-changing sites thousands of times, and prints what the daemon holds as it goes.

    benches/soak.py [--crawls 6000] [--bin target/release/hedgerow]

Needs Linux and nginx.
"""

import argparse
import os
import tempfile
import time
from contextlib import closing
from pathlib import Path

from daemon import HOSTS, Daemon, nginx, page, wait_until

SITES = 20
SAMPLES = 4


def publish(scratch: Path, second: int) -> None:
    """Each second an event's time changes, and each tenth second the markup does."""
    for n in range(SITES):
        html = page(n, 20).replace(":00 PM", f":{second % 60:02} PM", 1)
        if second // 10 % 2:
            html = html.replace("ul>", "div>").replace("li>", "article>")
        (scratch / "www/draft").write_text(html)
        (scratch / "www/draft").replace(scratch / f"www/{n}")


def holdings(daemon: Daemon) -> dict[str, float]:
    database = daemon.scratch / "data/hedgerow.db"
    return {
        "crawls": daemon.count("SELECT sum(revision) FROM sites"),
        "peak MB": daemon.peak_megabytes(),
        "descriptors": len(os.listdir(f"/proc/{daemon.process.pid}/fd")),
        "WAL MB": Path(f"{database}-wal").stat().st_size / 1e6,
        "crawl log rows": daemon.count("SELECT count(*) FROM crawls"),
        "pattern versions": daemon.count("SELECT count(*) FROM patterns"),
        "events": daemon.count("SELECT count(*) FROM events"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crawls", type=int, default=6000)
    parser.add_argument("--bin", type=Path, default=Path("target/release/hedgerow"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in "sites", "www":
            (scratch / name).mkdir()
        publish(scratch, 0)
        with nginx(scratch) as port:
            for n in range(SITES):
                settings = 'schedule = "1s"\ndelay = "0s"\nmax_pages = 1\ntimezone = "UTC"\n'
                (scratch / f"sites/s{n}.toml").write_text(f'url = "http://{HOSTS[n]}:{port}/{n}"\n{settings}')
            with closing(Daemon(args.bin.resolve(), scratch, None)) as daemon:
                wait_until(daemon.is_healthy)
                seconds, columns = args.crawls // SITES, []
                for second in range(1, seconds + 1):
                    publish(scratch, second)
                    time.sleep(1)
                    if second % (seconds // SAMPLES) == 0:
                        columns.append(holdings(daemon))
    for name in columns[0]:
        print(f"{name:20}" + "".join(f"{round(column[name], 1):>10,}" for column in columns))


if __name__ == "__main__":
    main()
