#!/usr/bin/env python3
"""Times the web pages with 10,000 events and with a million, idle and while crawls write.

    benches/querying.py [--bin target/release/hedgerow] [--events 1000000]

Both databases span the same year, so the large one has a hundred times as much on every day. The
two daemons are asked in turn, and figures are medians. It also measures what the indexes for
reading cost an import and a crawl.
"""

import argparse
import itertools
import json
import random
import socket
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date, timedelta
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from multiprocessing import Process
from pathlib import Path
from urllib.parse import quote

from merging import BUILDINGS, KINDS, PROSE, SYLLABLES, measure

SMALL = 10_000
NOW = "2031-04-09T18:00:00+00:00"
CRAWLED_SITES = 10
JAPANESE = ["東京の写真展", "朝市", "星空観察会", "親子料理教室", "落語会", "音楽祭", "歴史講座", "読書会"]
QUERIES = {
    "agenda": "/",
    "week": "/?from=2031-09-01&to=2031-09-07",
    "week as JSON": "/events.json?from=2031-09-01&to=2031-09-07",
    "month": "/month?when=2031-09",
    "common word": "/?q=concert",
    "two words": "/?q=music+workshop",
    "two characters": "/?q=" + quote("東京"),
    "rare word": "/?q=xylophone",
    "absent word": "/?q=zeppelin",
    "one site": "/?site=site7",
    "venue": "/venues/7",
    "venue's month": "/month?when=2031-09&venue=7",
    "venue's calendar": "/events.ics?venue=7",
    "place": "/?place=library",
    "absent place": "/month?when=2031-09&place=zeppelin",
    "near, 1 km": "/?near=51.5,-0.1&km=1",
    "near, 5 km": "/?near=51.5,-0.1",
    "near, a month": "/month?when=2031-09&near=51.5,-0.1",
    "near, GeoJSON": "/events.geojson?near=51.5,-0.1&when=week",
    "rare tags": "/?tag=rare&tag=absent",
    "not a tag": "/?not_tag=music",
    "cancelled": "/month?when=2031-09&status=cancelled",
    "changed": "/events.json?changed_since=2031-04-09T18:00:01Z",
    "all changed": "/events.json?changed_since=-7d",
    "earlier page": "/?after=2031-09-01_0_0",
    "event": "/events/7",
    "sitemap": "/sitemap.xml",
    "a day's sitemap": "/sitemap.xml?when=2031-09-01",
}


def records(count: int) -> Iterator[dict[str, object]]:
    """Distinct events in no order. A fifth are Japanese, one in 50 runs for days, 20 have a rare word."""
    chance = random.Random(9)

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3)).title()

    venues = [
        {
            "place": f"{word()} {chance.choice(BUILDINGS)}",
            "latitude": chance.uniform(51, 52),
            "longitude": chance.uniform(-0.9, 0.7),
        }
        for _ in range(count // 50)
    ]
    for number in range(count):
        day, hour = date(2031, 1, 1) + timedelta(chance.randrange(365)), chance.randrange(9, 22)
        kind = chance.choice(JAPANESE if number % 5 == 0 else KINDS)
        ends = [None, f"{day}T{hour + 2:02}:00:00+00:00"]
        rare = ["xylophone"] if number % (count // 20) == 0 else []
        yield {
            "source_id": str(number),
            "site": f"site{chance.randrange(count // 100)}",
            "title": f"{word()} {word()} {kind}",
            "starts_at": f"{day}T{hour:02}:{chance.choice(['00', '30'])}:00+00:00",
            "ends_at": str(day + timedelta(chance.randrange(1, 60))) if number % 50 == 1 else chance.choice(ends),
            **chance.choice(venues),
            "tags": ["rare"] if rare else chance.choice([[], ["music"]]),
            "status": "cancelled" if number % 1000 == 3 else "scheduled",
            "description": " ".join([*chance.sample(PROSE, 10), word(), word(), *rare]),
        }


def feed(name: str, edition: int) -> bytes:
    """Fifty events, ten of which are reworded in each edition."""
    events = (
        f"BEGIN:VEVENT\r\nUID:{n}\r\nDTSTART:{date(2031, 4, 10) + timedelta(n * 4):%Y%m%d}T190000Z\r\n"
        f"SUMMARY:Concert {name} {n}\r\nDESCRIPTION:Edition {edition * (n % 5 == 0)}\r\nEND:VEVENT\r\n"
        for n in range(50)
    )
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{''.join(events)}END:VCALENDAR\r\n".encode()


class RestlessFeed(BaseHTTPRequestHandler):
    requests = itertools.count()

    def do_GET(self) -> None:
        self.send_response(404 if self.path == "/robots.txt" else 200)
        self.end_headers()
        self.wfile.write(feed(self.path[1:], next(self.requests)))

    def log_message(self, *_: object) -> None:
        pass


def paths(folder: Path) -> list[str]:
    return ["--db", str(folder / "events.db"), "--sites", str(folder / "sites")]


def prepare(folder: Path, count: int) -> Path:
    (folder / "sites").mkdir(parents=True)
    with (folder / "in.jsonl").open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records(count))
    return folder


def load(binary: str, folder: Path, source: str = "in.jsonl") -> float:
    return measure(binary, "import", folder / source, "--timezone", "UTC", "--now", NOW, *paths(folder))[0]


def drop_indexes(folder: Path) -> None:
    with closing(sqlite3.connect(folder / "events.db")) as database:
        ours = "select type, name from sqlite_schema where tbl_name = 'events' and type != 'table'"
        for kind, name in database.execute(ours).fetchall():
            database.execute(f"drop {kind} {name}")


def crawl_cost(binary: str, root: Path, sites: int = 300) -> None:
    def crawl(folder: Path, edition: int) -> float:
        (folder / "sites").mkdir(parents=True, exist_ok=True)
        for name in map("".join, itertools.islice(itertools.product(SYLLABLES, repeat=3), sites)):
            (folder / f"{name}.ics").write_bytes(feed(name, edition))
            (folder / "sites" / f"{name}.toml").write_text(f'url = "../{name}.ics"\ntimezone = "UTC"\n')
        seconds = measure(binary, "crawl", "--now", NOW, *paths(folder))[0]
        measure(binary, "index", *paths(folder))
        return seconds / sites * 1000

    folders = [root / "with", root / "without"]
    for folder in folders:
        crawl(folder, 0)
    drop_indexes(folders[1])
    with_them, without = map(min, zip(*([crawl(folder, n) for folder in folders] for n in range(1, 6))))
    print(f"crawl that changes ten events: {with_them:.2f} ms; {without:.2f} without the indexes and triggers")


def import_cost(binary: str, folder: Path, count: int = 100_000) -> None:
    prepare(folder, count)
    (folder / "one.jsonl").write_text(json.dumps(next(records(count))))
    seconds: dict[bool, list[float]] = {True: [], False: []}
    for is_indexed in [True, False] * 3:
        for file in folder.glob("events.db*"):
            file.unlink()
        load(binary, folder, "one.jsonl")
        if not is_indexed:
            drop_indexes(folder)
        seconds[is_indexed].append(load(binary, folder))
    with_them, without = (min(seconds[key]) / count * 1e6 for key in (True, False))
    print(f"import: {with_them:.1f} µs a record; {without:.1f} without the indexes and triggers for reading")


@contextmanager
def daemon(binary: str, folder: Path) -> Iterator[HTTPConnection]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [binary, "run", "--listen", str(port), "--now", NOW, *paths(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            next(line for line in process.stdout or [] if b"http://127.0.0.1" in line)
            yield HTTPConnection("127.0.0.1", port)
        finally:
            process.terminate()


def milliseconds(connection: HTTPConnection, path: str) -> float:
    began = time.perf_counter()
    connection.request("GET", path)
    response = connection.getresponse()
    response.read()
    assert response.status == 200, path
    return (time.perf_counter() - began) * 1000


def changes(folder: Path) -> int:
    with closing(sqlite3.connect(folder / "events.db")) as database:
        return int(database.execute("select coalesce(max(id), 0) from event_changes").fetchone()[0])


def compare(heading: str, connections: list[HTTPConnection]) -> None:
    times: dict[tuple[str, int], list[float]] = {}
    for _ in range(60):
        for (name, path), (index, connection) in itertools.product(QUERIES.items(), enumerate(connections)):
            times.setdefault((name, index), []).append(milliseconds(connection, path))
    print(f"\n{heading:18}{'small ms':>10}{'large ms':>10}{'ratio':>7}{'large p95':>11}")
    for name in QUERIES:
        small, large = (statistics.median(times[name, index]) for index in (0, 1))
        slow = statistics.quantiles(times[name, 1], n=20)[-1]
        print(f"{name:18}{small:10.2f}{large:10.2f}{large / small:7.1f}{slow:11.1f}", flush=True)


def beside_filters(connection: HTTPConnection) -> None:
    """Times the agenda while fifty requests for a filtered month are under way."""
    others = [HTTPConnection(connection.host, connection.port) for _ in range(50)]
    for other in others:
        other.request("GET", QUERIES["cancelled"])
    began = time.perf_counter()
    connection.request("GET", "/")
    connection.getresponse().read()
    agenda = time.perf_counter() - began
    for other in others:
        with closing(other):
            other.getresponse().read()
    print(f"\nbeside 50 filters: the agenda {agenda:.3f} s, all of them {time.perf_counter() - began:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--bin", default="target/release/hedgerow")
    parser.add_argument("--events", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        import_cost(arguments.bin, root / "import")
        crawl_cost(arguments.bin, root / "crawl")
        folders = [prepare(root / "small", SMALL), prepare(root / "large", arguments.events)]
        for folder, count in zip(folders, (SMALL, arguments.events)):
            load(arguments.bin, folder)
            before = (folder / "events.db").stat().st_size
            seconds = measure(arguments.bin, "index", *paths(folder))[0]
            added = (folder / "events.db").stat().st_size - before
            print(f"search index of {count}: {seconds / count * 1e6:.0f} µs and {added // count} bytes an event")
        connections = [stack.enter_context(daemon(arguments.bin, folder)) for folder in folders]
        compare("idle", connections)
        beside_filters(connections[1])

        feeds = HTTPServer(("127.0.0.1", 0), RestlessFeed)
        server = Process(target=feeds.serve_forever, daemon=True)
        server.start()
        stack.callback(server.terminate)
        for folder, site in itertools.product(folders, range(CRAWLED_SITES)):
            url = f"http://127.0.0.1:{feeds.server_port}/{SYLLABLES[site] * 3}"
            settings = f'url = "{url}"\ntimezone = "UTC"\nschedule = "1s"\ndelay = "0s"\nmax_pages = 1\n'
            (folder / "sites" / f"live{site}.toml").write_text(settings)
        time.sleep(5)
        written, began = changes(folders[1]), time.monotonic()
        compare("while crawling", connections)
        print(f"crawls changed {(changes(folders[1]) - written) / (time.monotonic() - began):.0f} events a second")


if __name__ == "__main__":
    main()
