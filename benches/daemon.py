#!/usr/bin/env python3
"""Runs the daemon on generated sites, on loopback, and prints what each stage costs.

    benches/daemon.py [--sites 10000 100000] [--events 20] [--bin target/release/hedgerow] [--keep DIR]

Needs Linux and nginx. One more site for every hundred is on a host that never answers. A round lasts until
every site is recorded and the search index has caught up. `--keep` leaves the installations in a folder.
"""

import argparse
import os
import random
import socket
import sqlite3
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

HOSTS = [f"127.0.1.{n}" for n in range(1, 201)]
IDLE_SECONDS = 20
# The daemon leaves up to this many events out of the search index.
NOT_WORTH_INDEXING = 32

Figures = Iterator[tuple[str, float]]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(is_done: Callable[[], bool], step: float = 0.05) -> float:
    began = time.monotonic()
    while not is_done():
        if time.monotonic() - began > 3600:
            raise TimeoutError
        time.sleep(step)
    return time.monotonic() - began


def page(seed: int, events: int) -> str:
    rng = random.Random(seed)

    def word() -> str:
        return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(3)).title()

    days = sorted(date.today() + timedelta(rng.randrange(1, 365)) for _ in range(events))
    venue = word()
    rows = "".join(
        f"<li><h3>{word()} {word()}</h3><p class=date>{day:%B %d, %Y} {rng.randrange(1, 10)}:00 PM</p>"
        f"<p class=venue>{venue} Hall</p></li>"
        for day in days
    )
    return f"<!doctype html><html lang=en><title>Events</title><h1>Events</h1><ul>{rows}</ul></html>"


@contextmanager
def nginx(scratch: Path) -> Iterator[int]:
    port = free_port()
    listen = "".join(f"listen {host}:{port};" for host in HOSTS)
    (scratch / "nginx.conf").write_text(
        f"{'user root;' * (os.geteuid() == 0)} daemon off; pid nginx.pid;"
        "events { worker_connections 4096; } http { access_log off; log_not_found off;"
        f"default_type text/html; etag off; if_modified_since off; server {{ {listen} root www; }} }}"
    )
    server = subprocess.Popen(["nginx", "-p", scratch, "-c", "nginx.conf", "-e", "stderr"])
    try:
        yield port
    finally:
        server.terminate()
        server.wait()


class Daemon:
    def __init__(self, binary: Path, scratch: Path, now: datetime | None) -> None:
        self.scratch, self.port = scratch, free_port()
        command = [str(binary), "run", "--listen", str(self.port)]
        command += ["--now", now.isoformat()] if now else []
        with open(scratch / "log", "w") as log:
            self.process = subprocess.Popen(command, cwd=scratch, stdout=log, stderr=log)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()

    def is_healthy(self) -> bool:
        assert self.process.poll() is None, (self.scratch / "log").read_text()
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{self.port}/healthz"):
                return True
        except OSError:
            return False

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def count(self, sql: str, *values: str) -> int:
        with closing(sqlite3.connect(self.scratch / "data/hedgerow.db")) as db:
            return int(db.execute(sql, values).fetchone()[0])

    def await_round(self, name: str, sites: int, since: datetime) -> Figures:
        seconds = wait_until(self.is_healthy)
        done = "SELECT count(*) FROM schedule WHERE planned_at >= ? AND site LIKE 's%' AND NOT failures"
        seconds += wait_until(lambda: self.count(done, f"{since:%FT%T}") == sites, step=0.5)
        unindexed = "SELECT (SELECT max(id) FROM events) - event_id FROM search_progress"
        seconds += wait_until(lambda: self.count(unindexed) <= NOT_WORTH_INDEXING)
        yield f"{name}: seconds", seconds
        yield f"{name}: CPU ms a site", 1000 * self.cpu_seconds() / sites
        yield f"{name}: peak MB", self.peak_megabytes()


def measure(binary: Path, scratch: Path, sites: int, events: int) -> Figures:
    for folder in "sites", "www":
        (scratch / folder).mkdir(parents=True)
    start = datetime.now(UTC).replace(microsecond=0)
    with nginx(scratch) as port:
        settings = 'schedule = "1h"\ndelay = "0s"\nmax_pages = 1\ntimezone = "UTC"\n'
        for n in range(sites):
            (scratch / f"www/{n}").write_text(page(n, events))
            url = f"http://{HOSTS[n % len(HOSTS)]}:{port}/{n}"
            (scratch / f"sites/s{n}.toml").write_text(f'url = "{url}"\n{settings}')
        silent = [socket.create_server(("127.0.0.1", 0)) for _ in range(20)]
        for n in range(sites // 100):
            url = f"http://127.0.0.1:{silent[n % len(silent)].getsockname()[1]}/{n}"
            (scratch / f"sites/hangs{n}.toml").write_text(f'url = "{url}"\n{settings}')

        with closing(Daemon(binary, scratch, start)) as daemon:
            yield from daemon.await_round("first round", sites, start)
            yield "events", daemon.count("SELECT count(*) FROM events")
        yield "database MB", (scratch / "data/hedgerow.db").stat().st_size / 2**20
        rounds = []
        for later in (start + timedelta(hours=hours) for hours in (3, 6, 9)):
            with closing(Daemon(binary, scratch, later)) as daemon:
                rounds.append(dict(daemon.await_round("unchanged round", sites, later)))
        for name in rounds[0]:
            yield name, statistics.median(figures[name] for figures in rounds)
        for path in (scratch / "sites").glob("hangs*"):
            path.unlink()

        # No site comes due within half an interval of its last crawl.
        with closing(Daemon(binary, scratch, later + timedelta(minutes=20))) as daemon:
            yield "start: seconds", wait_until(daemon.is_healthy)
            time.sleep(3)
            before = daemon.cpu_seconds()
            time.sleep(IDLE_SECONDS)
            yield "idle: % of a core", 100 * (daemon.cpu_seconds() - before) / IDLE_SECONDS
            yield "idle: peak MB", daemon.peak_megabytes()
            before = daemon.cpu_seconds()
            with open(scratch / "sites/s0.toml", "a") as site:
                site.write("priority = 1\n")
            recent = "SELECT count(*) FROM schedule WHERE site = 's0' AND planned_at >= ?"
            since = f"{later + timedelta(minutes=20):%FT%T}"
            yield "edit one file: seconds", wait_until(lambda: daemon.count(recent, since) == 1)
            yield "edit one file: CPU ms", 1000 * (daemon.cpu_seconds() - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--events", type=int, default=20, help="on each site")
    parser.add_argument("--bin", type=Path, default=Path("target/release/hedgerow"))
    parser.add_argument("--keep", type=Path, metavar="DIR")
    args = parser.parse_args()
    for sites in args.sites:
        print(f"{sites:,} sites", flush=True)
        with tempfile.TemporaryDirectory() as temporary:
            scratch = (args.keep or Path(temporary)).resolve() / str(sites)
            for name, figure in measure(args.bin.resolve(), scratch, sites, args.events):
                print(f"  {name:32}{round(figure, 2):>12,}", flush=True)


if __name__ == "__main__":
    main()
