#!/usr/bin/env python3
"""Fits the model that reads listings, and reports figures that are cross-validated by site.

docs/fitting.md describes the labelled pages.
"""

import argparse
import json
import os
import pickle
import subprocess
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

import generate
import numpy as np
import restyle
import scorer
from answers import QUESTIONS
from pages import FOLDS, Json, Page, compare, load, load_written

ROOT = Path(__file__).resolve().parent.parent
# These questions are asked of the true records, so the labels are given as the site's stored events.
GUIDED = ("title", "place", "titles", "places", "time")
# A page gives at most so many rows, and weighs as much as so many, however long it is.
MOST_ROWS = {"date": 120, "title": 160, "place": 160, "time": 80}
FULL_WEIGHT = {"date": 25, "series": 14, "list": 8, "title": 60, "place": 60, "time": 15, "shortlist": 30, "cut": 20}
FULL_WEIGHT |= {"titles": 25, "places": 25, "listing": 3}
# Generated pages are tidier than real ones, and the tests' pages must all be read rightly.
WEIGHTS = {"generated": 0.3, "written": 1.0, "samples": 4.0}
# The confidence below which a reading is held.
BAR = 0.65


class Models:
    """The scorers so far: for each fold those that have not seen it, and last those that saw all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fitted: dict[str, tuple[list[bytes], Json]] = {}

    def path(self, fold: int) -> Path:
        return self.folder / f"model-{fold}.bin"

    def write(self) -> None:
        shapes = [shape for _, shape in self.fitted.values()]
        for fold in range(FOLDS + 1):
            numbers = b"".join(scorers[fold] for scorers, _ in self.fitted.values())
            header = json.dumps({"bar": BAR, "fingerprint": zlib.crc32(numbers), "scorers": shapes})
            self.path(fold).write_bytes(header.encode() + b"\n" + numbers)


def read(binary: Path, models: Models, pages: list[Page], question: str) -> Iterator[tuple[Page, Json]]:
    """Has hedgerow read each page, with the model that has not seen its site."""

    def read_fold(fold: int) -> list[tuple[Page, bytes]]:
        own = [page for page in pages if page.fold == fold]
        jobs = [
            {
                "file": str(page.file),
                "url": page.url,
                "today": page.today,
                "timezone": page.timezone,
                "encoding": page.encoding,
                "known": page.events if question in GUIDED else [],
                "examples": [],
                "most_rows": MOST_ROWS.get(question, 1000) // (1 if page.group != "generated" else 3),
            }
            for page in own
        ]
        output = subprocess.run(
            [binary, "features", question],
            input="\n".join(map(json.dumps, jobs)).encode(),
            stdout=subprocess.PIPE,
            env=os.environ | {"HEDGEROW_MODEL": str(models.path(fold))},
            check=True,
        )
        return list(zip(own, output.stdout.splitlines(), strict=True))

    with ThreadPoolExecutor(2) as pool:
        for results in pool.map(read_fold, range(FOLDS)):
            yield from ((page, json.loads(line)) for page, line in results)


def labelled(question: str, results: Iterable[tuple[Page, Json]]) -> scorer.Rows:
    names: list[str] = []
    rows, targets, weights, folds = [], [], [], []
    for page, result in results:
        names = names or result["names"]
        groups = defaultdict(list)
        for row in result["rows"]:
            groups[row["group"]].append(row)
        answered = [
            pair
            for rivals in groups.values()
            for pair in zip(rivals, QUESTIONS[question](page, [row["about"] for row in rivals], result))
            if pair[1][1]
        ]
        total = sum(weight for _, (_, weight) in answered)
        scale = min(1.0, FULL_WEIGHT.get(question, 1) / max(total, 1.0))
        scale *= WEIGHTS.get(page.group, page.weight)
        rows += [row for row, _ in answered]
        targets += [target for _, (target, _) in answered]
        weights += [weight * scale for _, (_, weight) in answered]
        folds += [page.fold] * len(answered)
    texts = [scorer.text_matrix([row["texts"][at] for row in rows]) for at in range(len(rows[0]["texts"]))]
    values = np.array([row["values"] for row in rows], np.float32)
    return scorer.Rows(
        names, values, texts, np.array(targets, np.float32), np.array(weights, np.float32), np.array(folds)
    )


def figures(outcomes: list[Json]) -> dict[str, float]:
    whole = [it for it in outcomes if it["group"] not in ("partial", "none")]
    series = {
        "f1": [it["f1"] for it in whole],
        **{
            f"f1_{group}": [it["f1"] for it in whole if it["group"] == group]
            for group in sorted({it["group"] for it in whole})
        },
        "places_right": [mean(it["places"]) for it in whole if it["places"]],
        "sure": [it["sure"] for it in whole],
        "wrong_when_sure": [it["f1"] < 0.7 for it in whole if it["sure"]],
        "invents": [it["sure"] for it in outcomes if it["group"] == "none"],
    }
    return {name: round(mean(map(float, values)), 3) for name, values in series.items() if values}


def report(results: Iterable[tuple[Page, Json]], folder: Path) -> None:
    outcomes: list[Json] = []
    for page, result in results:
        f1, places = compare(page.events, result["events"])
        outcome = {"name": page.name, "fold": page.fold, "group": page.group, "f1": f1, "places": places}
        outcome |= {"scored": page.is_real and page.is_scored, "sure": result["sure"] and bool(result["events"])}
        outcomes.append(outcome | {"confidence": result["confidence"], "events": result["events"]})
    (folder / "pages.json").write_text(json.dumps(outcomes))
    scored = [it for it in outcomes if it["scored"]]
    for name, value in figures(scored).items():
        print(f"{name:18}{value}")
    print("confidence  readings  right")
    for low, high in ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        band = [it["f1"] >= 0.7 for it in scored if it["group"] != "partial" and low < it["confidence"] <= high]
        print(f"{low:.1f} to {high:.1f}  {len(band):8}  {mean(band) if band else 0:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled pages to fit to and to report on")
    parser.add_argument("more", type=Path, nargs="*", help="more labelled pages, which are only fitted to")
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/hedgerow")
    parser.add_argument("--output", type=Path, default=ROOT / "data/model.bin")
    parser.add_argument("--work", type=Path, default=ROOT / "target/fit", help="keeps each fold's model and readings")
    parser.add_argument("--generated", type=int, default=700, help="how many pages to generate")
    parser.add_argument("--only", choices=QUESTIONS, nargs="*", help="keep the last run's scorers for other questions")
    options = parser.parse_args()

    options.work.mkdir(parents=True, exist_ok=True)
    pages = load(options.folder, is_scored=True)
    if not pages:
        sys.exit(f"{options.folder} has no folder with a case.json")
    pages += [page for folder in options.more for page in load(folder, is_scored=False)]
    pages += restyle.pages(options.work / "restyled", pages)
    pages += load_written(ROOT / "tests/product/listings/pages", "samples")
    pages += load_written(ROOT / "fit/written", "written")
    pages += generate.pages(options.work / "generated", options.generated)
    models = Models(options.work)
    for question in QUESTIONS:
        kept = options.work / f"{question}.pickle"
        if options.only is None or question in options.only:
            models.write()
            rows = labelled(question, read(options.bin, models, pages, question))
            print(f"fitting {question} to {len(rows.targets)} rows", file=sys.stderr)
            kept.write_bytes(pickle.dumps(scorer.fit(question, rows)))
        models.fitted[question] = pickle.loads(kept.read_bytes())
    models.write()
    options.output.write_bytes(models.path(FOLDS).read_bytes())
    report(read(options.bin, models, pages, "reading"), options.work)


if __name__ == "__main__":
    main()
