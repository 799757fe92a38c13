"""The right answer to each of the model's questions, worked out from a page's labelled events.

Each function takes the rival candidates of one group, and gives each a target from 0 to 1 and a
weight. It gives nothing where the labels do not say.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import cast

from pages import Json, Page, closeness, compare, folded, title_closeness

Answers = Sequence[tuple[float, float]]


def is_optional(page: Page, date: Json) -> bool:
    starts = (start for event in page.events for start in event.get("other_starts", []))
    return any(start[5:10] == f"{month or 0:02}-{day:02}" for start in starts for month, day in date["days"])


def date(page: Page, rivals: list[Json], _: Json) -> Answers:
    is_event = bool(page.on(rivals[0]))
    # The blank days of a month grid are left to a later step.
    is_known = is_event or page.is_whole and not rivals[0]["is_number"] and not is_optional(page, rivals[0])
    return [(is_event, 1.0)] * len(rivals) * is_known


def series(page: Page, rivals: list[Json], _: Json) -> Answers:
    are_events = [bool(page.on(it["date"])) for it in rivals]
    share = sum(are_events) / len(rivals)
    if rivals[0]["is_calendar"]:
        return [(share > 0, 0.5)] * len(rivals)
    if not page.is_whole and share < 0.5:
        return []
    # A few of any series fall on an event's day by chance, and a few labels are missing or wrong.
    targets = [is_event * min(1.0, 2.5 * share) or max(0.0, 4 * (share - 0.75)) for is_event in are_events]
    weights = [
        (is_event or page.is_whole and not is_optional(page, it["date"])) / len(rivals) ** 0.4
        for is_event, it in zip(are_events, rivals)
    ]
    return list(zip(targets, weights))


def graded(closenesses: list[float]) -> Answers:
    """The closest text is the answer, and those that are near it count for part."""
    best = max(closenesses)
    return [(1.0 if it == best else 0.6 * it / best, 1.0) for it in closenesses] if best else []


def title(page: Page, rivals: list[Json], _: Json) -> Answers:
    labels = [[label for label in page.on(it["date"]) if label["title"]] for it in rivals]
    answers = graded(
        [max((title_closeness(one, it["text"]) for one in own), default=0) for it, own in zip(rivals, labels)]
    )
    # Where no title is labelled, the place is still known to be none.
    untitled = [[label for label in page.on(it["date"]) if not label["title"]] for it in rivals]
    are_places = [any(closeness(one["place"], it["text"]) for one in own) for it, own in zip(rivals, untitled)]
    return answers or [(0.0, float(is_place)) for is_place in are_places]


def labels_of(page: Page, candidate: Json) -> list[Json]:
    """The events of a record's day that it names, or else all of them."""
    labels = page.on(candidate["date"])
    named = [label for label in labels if label["title"] and folded(label["title"]) in folded(candidate["record"])]
    return named or labels


def place(page: Page, rivals: list[Json], _: Json) -> Answers:
    labels = labels_of(page, rivals[0])
    answers = graded([max((closeness(label["place"], it["text"]) for label in labels), default=0) for it in rivals])
    # A missing place may only be unlabelled, so it says little.
    is_absent = labels and page.group not in ("meetings", "partial", "pages")
    return answers or [(0.0, 0.2 if page.is_real else 1.0)] * len(rivals) * bool(is_absent)


def columns(answer: Callable[[Page, list[Json], Json], Answers]) -> Callable[[Page, list[Json], Json], Answers]:
    """A column is a field for the share of its pieces that are the answer in their records."""

    def of_list(page: Page, rivals: list[Json], result: Json) -> Answers:
        records: dict[str, list[tuple[int, Json]]] = defaultdict(list)
        for at, column in enumerate(rivals):
            for piece in cast(list[Json], column):
                records[piece["record"] + str(piece["date"])].append((at, piece))
        answers: list[list[tuple[float, float]]] = [[] for _ in rivals]
        for members in records.values():
            for (at, _), one in zip(members, answer(page, [piece for _, piece in members], result)):
                answers[at].append(one)
        weights = [sum(weight for _, weight in own) for own in answers]
        return [
            (sum(target * weight for target, weight in own) / total, total / len(own) ** 0.5) if total else (0.0, 0.0)
            for own, total in zip(answers, weights)
        ]

    return of_list


def minutes(label: Json) -> int | None:
    start = label["starts_at"]
    return int(start[11:13]) * 60 + int(start[14:16]) if len(start) > 10 else None


def starts_at(label: Json, starts: list[int]) -> bool:
    return any(minutes(label) in (start % 1440, start + 720) for start in starts)


def time(page: Page, rivals: list[Json], _: Json) -> Answers:
    labels = [label for label in labels_of(page, rivals[0]) if minutes(label) is not None]
    are_starts = [any(starts_at(label, it["starts"]) for label in labels) for it in rivals]
    return [(is_start, 1.0 if any(are_starts) else 0.3) for is_start in are_starts] * bool(labels)


def matches(page: Page, events: list[Json], used: set[int]) -> tuple[float, int, float]:
    """How many of a cut's events are right, how many it has, and how many have the right place."""
    right, count, places = 0.0, 0, 0.0
    for event in events:
        for start in event["starts"] or [None]:
            labels = [
                label
                for label in page.on(event["date"])
                if id(label) not in used
                and (not label["title"] or title_closeness(label, event["title"]))
                and (start is None or minutes(label) is None or starts_at(label, [start]))
            ][: len(event["date"]["days"])]
            used.update(map(id, labels))
            count += max(not is_optional(page, event["date"]), len(labels))
            right += sum(0.6 if start is None and minutes(label) is not None else 1 for label in labels)
            places += sum(closeness(label["place"], event["place"]) > 0 for label in labels)
    return right, count, places


def cut(page: Page, rivals: list[Json], _: Json) -> Answers:
    counts = [matches(page, it["events"], set()) for it in rivals]
    most = max(right for right, _, _ in counts)
    if not most:
        return []
    # Of cuts that give the same events, the better has their places and leaves out less.
    merits = [
        (2 * right + 0.2 * places) / (count + most) + 0.06 * it["coverage"]
        for (right, count, places), it in zip(counts, rivals)
    ]
    return [((merit / max(merits)) ** 6, min(most, 16) ** 0.5) for merit in merits]


def worth(page: Page, rivals: list[Json], _: Json) -> Answers:
    answers, used = [], set[int]()
    for it in rivals:
        right, count, _places = matches(page, it["events"], used)
        # A repeat under the same title is dropped later, and does no harm.
        used -= {id(label) for label in page.events if label["title"]}
        share = min(1.0, 1.4 * right / max(1, count))
        answers.append((share, min(count, 16) ** 0.5 * (page.is_whole or share > 0.5)))
    return answers


def listing(page: Page, rivals: list[Json], _: Json) -> Answers:
    # Inventing events is worse than holding a listing, and pages with none are the fewer.
    return [(bool(page.events), 1.0 if page.events else 3.0)] * len(rivals)


def reading(page: Page, rivals: list[Json], result: Json) -> Answers:
    # An F1 near the line of 0.7 counts for part, since a few labels either way are chance.
    is_right = min(1.0, max(0.0, 0.5 + 4 * (compare(page.events, result["events"])[0] - 0.7)))
    return [(is_right, 1.0)] * len(rivals) * (page.is_whole and bool(page.events))


# In the order of fitting: the candidates of each question depend on the answers before it.
QUESTIONS: dict[str, Callable[..., Answers]] = {
    "date": date,
    "series": series,
    "title": title,
    "place": place,
    "titles": columns(title),
    "places": columns(place),
    "time": time,
    "shortlist": cut,
    "cut": cut,
    "list": worth,
    "listing": listing,
    "reading": reading,
}
