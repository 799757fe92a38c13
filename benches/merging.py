#!/usr/bin/env python3
"""Imports generated records, and links the same ones with Splink (`pip install splink`).

    benches/merging.py [--bin target/release/hedgerow] [--no-splink] [--no-million]

Figures are the CPU time and peak memory of each whole process, and the F1 of its duplicate pairs.
"""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]
KINDS = ["Concert", "Workshop", "Talk", "Tour", "Market", "Screening", "Trio", "Night"]
BUILDINGS = ["Hall", "Library", "Theater", "Park", "Museum", "Cafe"]
PROSE = "join us for an evening of music and stories with friends from all over town".split()
# Runs a command, and prints its CPU seconds and peak kilobytes. A child's peak starts at its
# parent's size, so the parent has to be a small process.
MEASURE = """import os, subprocess, sys
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(status != 0)"""


def records(count: int, days: int) -> Iterator[dict[str, str | None]]:
    """Events in no order, each on one to three sites. A `source_id` starts with its event's number."""
    chance = random.Random(7)

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3)).title()

    venues = [(f"{word()} {chance.choice(BUILDINGS)}", f"{n + 1} {word()} Road") for n in range(count // 50)]
    made = 0
    for event in range(count):
        title = f"{word()} {word()} {chance.choice(KINDS)}"
        venue, address = chance.choice(venues)
        day, hour = date(2031, 1, 1) + timedelta(chance.randrange(days)), chance.randrange(9, 22)
        description = " ".join([*chance.sample(PROSE, 10), word(), word()])
        for site in chance.sample(range(500), chance.choice([1, 1, 1, 2, 3])):
            if made == count:
                return
            made += 1
            yield {
                "source_id": f"{event}-{site}",
                "site": f"site{site}",
                "title": chance.choice([title, title, title.upper(), f"{word()} presents {title}"]),
                "starts_at": f"{day}T{hour:02}:{chance.choice(['00'] * 9 + ['30'])}:00+00:00",
                "place": chance.choice([venue, venue, f"{venue}, {address}", None]),
                "url": f"https://site{site}.example/events/{event}",
                "description": chance.choice([description, None]),
            }


def link_with_splink(source: Path, output: Path) -> None:
    import splink.comparison_library as compare
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    database = DuckDBAPI()
    table = database.query_sql(
        f"""select *, left(starts_at, 10) as day from (select source_id as unique_id, lower(title) as title,
        starts_at::varchar as starts_at, lower(place) as place from read_json('{source}'))"""
    )
    settings = SettingsCreator(
        link_type="dedupe_only",
        blocking_rules_to_generate_predictions=[block_on("day")],
        comparisons=[
            compare.JaroWinklerAtThresholds("title"),
            compare.JaroWinklerAtThresholds("place"),
            compare.ExactMatch("starts_at"),
        ],
    )
    linker = Linker(table, settings)
    linker.training.estimate_probability_two_random_records_match([block_on("day", "title")], recall=0.4)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6)
    for rule in (block_on("day", "title"), block_on("starts_at", "place")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    pairs = linker.inference.predict(threshold_match_probability=0.5)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, 0.5)
    rows = clusters.as_duckdbpyrelation().select("unique_id, cluster_id").fetchall()
    output.write_text(json.dumps(rows))


def f1(clustered: Iterable[tuple[str, object]]) -> float:
    both = Counter((source_id.split("-")[0], cluster) for source_id, cluster in clustered)
    wanted, found = (Counter(key[side] for key in both.elements()) for side in (0, 1))
    right, *totals = (sum(n * (n - 1) for n in sizes.values()) for sizes in (both, wanted, found))
    return 2 * right / sum(totals)


def measure(*command: object) -> tuple[float, float]:
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, command)], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, kilobytes = map(float, done.stdout.split())
    return seconds, kilobytes / 1024


def run(binary: str, count: int, days: int, beside_splink: bool) -> None:
    def report(tool: str, seconds: float, megabytes: float, score: float) -> None:
        print(f"{tool:9}{count:10}{days:6}{seconds:8.2f}{megabytes:6.0f}{score:7.3f}", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        source, db, linked = (Path(folder, name) for name in ("in.jsonl", "events.db", "linked.json"))
        with source.open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records(count, days))
        cost = measure(binary, "import", source, "--db", db, "--sites", Path(folder, "sites"), "--timezone", "UTC")
        with closing(sqlite3.connect(db)) as connection:
            report("hedgerow", *cost, f1(connection.execute("select source_id, event_id from sightings")))
        if beside_splink:
            cost = measure(sys.executable, __file__, "--splink", source, linked)
            report("Splink", *cost, f1(json.loads(linked.read_text())))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--bin", default="target/release/hedgerow")
    parser.add_argument("--no-splink", action="store_true")
    parser.add_argument("--no-million", action="store_true")
    parser.add_argument("--splink", type=Path, nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.splink:
        return link_with_splink(*arguments.splink)
    print(f"{'':9}{'records':>10}{'days':>6}{'CPU s':>8}{'MB':>6}{'F1':>7}")
    for count in (5_000, 50_000):
        run(arguments.bin, count, 1, False)
    run(arguments.bin, 100_000, 365, not arguments.no_splink)
    if not arguments.no_million:
        run(arguments.bin, 1_000_000, 365, False)


if __name__ == "__main__":
    main()
