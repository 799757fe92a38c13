"""Generates labelled pages from a seed: layouts that real pages show too seldom, and very small pages."""

import random
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path

from pages import Json, Page

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text())
TODAY = date(2027, 3, 1)
CLASSES = {
    "record": "event | card | item | show | entry | row | teaser",
    "date": "date | when | event-date | meta | day",
    "time": "time | times | hour | start",
    "title": "title | name | event-title | headline",
    "place": "venue | location | place | where | meta | info",
    "other": "text | info | note | summary | tag | meta",
}


@dataclass
class Event:
    day: date
    starts: list[int]
    title: str
    place: str | None


class Site:
    """One site's habits, which all of its records share."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.language = self.random.choices(list(WORDS), [5, 3, 1, 1])[0]
        self.date_form, self.time_form = self.word("dates"), self.word("times")
        self.classes = {role: self.pick(names) for role, names in CLASSES.items()} if self.chance(0.55) else {}
        self.has_links, self.has_times, self.has_places = self.chance(0.5), self.chance(0.75), self.chance(0.6)
        self.doors_form = self.word("doors") if self.chance(0.15) else ""
        self.has_ends, self.colon = self.chance(0.2), "：" if self.language == "ja" else ": "
        self.labels = WORDS[self.language]["labels"].split(" | ")
        self.heading, self.title_form = self.word("headings"), ""
        self.events: list[Event] = []

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, choices: str) -> str:
        return self.random.choice(choices.split(" | "))

    def word(self, kind: str) -> str:
        return self.pick(WORDS[self.language][kind])

    def title(self) -> str:
        parts = {kind: self.word(kind) for kind in ("a", "b", "c", "band", "topic", "name")}
        return (self.title_form or self.word("title_forms")).format(n=self.random.randint(1, 40), **parts)

    def date(self, day: date) -> str:
        month, weekday = (WORDS[self.language][kind].split(" | ") for kind in ("months", "weekdays"))
        names = {"month": month[day.month - 1], "weekday": weekday[day.weekday()]}
        return self.date_form.format(
            y=day.year, m=day.month, d=day.day, mon=names["month"][:3], wd=names["weekday"][:3], **names
        )

    def clock(self, minutes: int) -> str:
        half = "am" if minutes < 720 else "pm"
        hour = minutes // 60
        return self.time_form.format(h=hour, h12=(hour - 1) % 12 + 1, min=minutes % 60, ampm=half, AMPM=half.upper())

    def time(self, event: Event) -> str:
        if not event.starts:
            return ""
        start = self.clock(event.starts[0])
        if self.doors_form:
            return self.doors_form.format(doors=self.clock(event.starts[0] - 30).rstrip("～"), start=start.rstrip("～"))
        return f"{start.rstrip('～')} - {self.clock(event.starts[0] + 90).rstrip('～')}" if self.has_ends else start

    def tag(self, name: str, role: str, content: str) -> str:
        attribute = f' class="{self.classes[role]}"' if role in self.classes else ""
        return f"<{name}{attribute}>{content}</{name}>" if content else ""

    def linked(self, title: str) -> str:
        return f'<a href="/e/{self.random.randint(1, 999)}">{title}</a>' if self.has_links else title

    def plan(self, count: int = 0, each_day: tuple[int, ...] = (1,), step: int = 12) -> list[Event]:
        count = count or self.random.choice([1, 1, 2, 2, 3, 3, 3, 4, 5, 6, 8, 12])
        has_year = "{y}" in self.date_form
        day = TODAY + timedelta(self.random.randint(-40, 40) if has_year and self.chance(0.3) else 0)
        place = self.word("places") if self.chance(0.3) else ""
        for _ in range(count):
            day += timedelta(self.random.randint(1, step))
            start = self.random.choice(
                [600, 630, 780, 840] if len(each_day) > 1 else [600, 840, 1080, 1140, 1170, 1200]
            )
            for _ in range(self.random.choice(each_day)):
                own = (place or self.word("places")) if self.has_places else None
                self.events.append(Event(day, [start] * self.has_times, self.title(), own))
                start += self.random.choice([30, 45, 60, 90])
        return self.events

    def decoy(self) -> Callable[[Event], str]:
        form = self.word("decoys")
        return lambda _: form.format(self.date(TODAY - timedelta(self.random.randint(41, 58))))

    def fields(self, block: str, title_tag: str, has_date: bool = True) -> Callable[[Event], list[str]]:
        """Writes an event's fields in one order, each in an element."""
        is_joined, is_labelled = self.chance(0.6) and has_date, self.chance(0.25)
        joint = self.pick(",  |   |  – ") if self.language != "ja" else " "

        street = f"<br>{self.word('streets')}" * self.chance(0.2)

        def field(role: str, label: int, text: Callable[[Event], str]) -> Callable[[Event], str]:
            lead = self.labels[label] + self.colon if is_labelled and label >= 0 else ""
            return lambda event: self.tag(block, role, (own := text(event)) and lead + own)

        when = field("date", 0, lambda it: joint.join(filter(None, [self.date(it.day), self.time(it) * is_joined])))
        badge = self.pick(" <small>{}</small> |  <mark>{}</mark>") * self.chance(0.1)

        def title(event: Event) -> str:
            return self.tag(title_tag, "title", self.linked(event.title + badge.format(self.word("categories"))))

        parts = [when] * has_date + [title]
        self.random.shuffle(parts)
        later = [field("time", 1, self.time)] * (not is_joined) + [
            field("place", 3, lambda it: (it.place or "") + street * bool(it.place))
        ]
        for kind, share in (("sentences", 0.35), ("prices", 0.2), ("name", 0.15)):
            later += [field("other", -1, lambda _, kind=kind: self.word(kind))] * self.chance(share)  # type: ignore[misc]
        later += [field("other", -1, self.decoy())] * self.chance(0.2)
        if self.chance(0.3):
            self.random.shuffle(later)
        button = self.word("buttons")
        later += [lambda _: f'<{block}><a class="btn" href="/t">{button}</a></{block}>'] * self.chance(0.3)
        first = [field("other", -1, lambda _: self.word("categories"))] * self.chance(0.15)
        if not has_date and not is_joined and self.chance(0.7):
            first, later = later[:1], later[1:]
        return lambda event: [text for part in first + parts + later if (text := part(event))]


def cards(site: Site) -> str:
    outer, item = site.pick("ul li | div div | div article | main section").split()
    fields = site.fields(site.pick("p | div"), site.pick("h2 | h3 | h3 | h4 | div | p"))
    return f"<{outer}>{''.join(site.tag(item, 'record', ''.join(fields(it))) for it in site.plan())}</{outer}>"


def siblings(site: Site) -> str:
    fields = site.fields("p", site.pick("h2 | h3 | h4"))
    return site.pick(" | <hr>").join("".join(fields(event)) for event in site.plan())


def paragraphs(site: Site) -> str:
    fields = site.fields("span", site.pick("b | strong | span"))
    form = site.pick("<p>{}</p> | <p>{}</p> | {}<br><br>")
    return "".join(form.format("<br>".join(fields(event))) for event in site.plan())


def lines(site: Site) -> str:
    joint, at = site.pick("  | :  |  -  |  –  | , "), site.word("at")
    name, is_title_first = site.pick("span | b | strong | span | em | i | cite"), site.chance(0.25)
    is_marked, has_prose = site.chance(0.55), site.chance(0.25)

    def more() -> str:
        return ("。" if site.language == "ja" else ". ") + site.word("sentences") if has_prose else ""

    def line(event: Event) -> str:
        when, title = f"{site.date(event.day)} {site.time(event)}".strip(), site.linked(event.title)
        if is_marked:
            parts = [site.tag("span", "date", when), site.tag(name, "title", title)]
            remark = site.word("sentences").rstrip(".") * (has_prose and name != "span")
            after = [remark[:1].lower() + remark[1:], site.tag("span", "place", event.place or "")]
            return " ".join(parts[:: -1 if is_title_first else 1] + after)
        place = at + event.place if event.place else ""
        return f"{title}{joint}{when}{place}" if is_title_first else f"{when}{joint}{title}{place}{more()}"

    outer, form = site.pick("ul <li>{}</li> | ul <li>{}</li> | div <p>{}</p> | p {}<br>").split()
    return f"<{outer}>{''.join(form.format(line(event)) for event in site.plan())}</{outer}>"


def table(site: Site, events: list[Event] | None = None, has_date: bool = True) -> str:
    is_joined = has_date and site.chance(0.5)
    columns: list[tuple[int, Callable[[Event], str]]] = [(2, lambda it: site.linked(it.title))]
    columns += [(3, lambda it: it.place or "")] * site.has_places + [(4, lambda _: site.word("name"))] * site.chance(
        0.15
    )
    has_header = site.chance(0.6)
    if has_header and site.chance(0.4):
        site.random.shuffle(columns)
    when: list[tuple[int, Callable[[Event], str]]] = [
        (0, lambda it: f"{site.date(it.day)} {site.time(it) * is_joined}")
    ]
    when = when * has_date + [(1, site.time)] * (site.has_times and not is_joined)
    columns = when + columns if site.chance(0.8) else columns[:1] + when + columns[1:]
    header = "<tr>" + "".join(f"<th>{site.labels[label]}" for label, _ in columns)
    rows = ("<tr>" + "".join(f"<td>{cell(it)}" for _, cell in columns) for it in events or site.plan())
    return f"<table>{header * has_header}{''.join(rows)}</table>"


def definitions(site: Site) -> str:
    row = "<dt>{} {}</dt><dd>{}</dd>{}"
    places = ((it, f"<dd>{it.place}</dd>" if it.place else "") for it in site.plan())
    return f"<dl>{''.join(row.format(site.date(it.day), site.time(it), site.linked(it.title), at) for it, at in places)}</dl>"


def days(site: Site) -> str:
    """Several events under each day's heading."""
    site.has_times = site.chance(0.9)
    outer, item, block, name = site.pick(
        "ul li span a | ul li span b | div div p h4 | div article div h3 | div p span span"
    ).split()
    fields = site.fields(block, name.replace("a", "span") if name == "a" else name, has_date=False)
    heading, section = site.pick("h2 | h2 | h3 | div"), site.pick("{} | <section>{}</section>")
    is_wrapped, each_day = site.chance(0.6) or item == "li", site.random.choice([(1, 1, 1, 3), (1, 2, 3), (2, 3, 4)])
    parts = []
    for day, events in groupby(site.plan(site.random.randint(2, 6), each_day, 3), lambda event: event.day):
        items = "".join(site.tag(item, "record", " ".join(fields(event))) for event in events)
        parts.append(
            section.format(
                site.tag(heading, "date", site.date(day)) + (f"<{outer}>{items}</{outer}>" if is_wrapped else items)
            )
        )
    return "".join(parts)


def timetable(site: Site) -> str:
    site.has_times, site.has_places, site.doors_form = True, False, ""
    site.title_form = "{topic}" if site.chance(0.5) else ""
    events = site.plan(1, (3, 4, 6, 8))
    site.heading = site.word("a") + site.word("b")
    when = site.pick("<p>{0}{2}{1}</p> | <h2>{0}</h2><p>{1}</p> | <h2>{1}</h2>").format(
        site.labels[0], site.date(events[0].day), site.colon
    )
    about = f"<p>{site.labels[3]}{site.colon}{site.word('places')}</p><p>{site.word('sentences')}</p>" * site.chance(
        0.5
    )
    for event in events:
        event.place = None
    programme = table(site, events, has_date=False) if site.chance(0.35) else slots(site, events, site.pick(SLOTS))
    if site.chance(0.3):
        cells = (f"<tr><td>{site.time(it)}<td>{it.title}<td>{site.word('name')}" for it in events)
        programme = f"<table>{''.join(cells)}</table>"
    return f"{when}{about}{sections(site)}<h2>{site.word('headings')}</h2>{programme}{sections(site)}"


SLOTS = (
    "<li>{0} {1}</li> | <li>{0}: {1} - NAME</li> | <p>{0} {1}<br>NAME</p> | <h3>{0} {1}</h3><p>NAME</p><p>TEXT</p> | "
    "<dt>{0}</dt><dd>{1}</dd> | <li>{0} NAME<br>{1}</li> | <div><div>{0}</div><div><h4>{1}</h4><p>NAME</p></div></div> | {0} {1}<br>"
)


def slots(site: Site, events: list[Event], form: str) -> str:
    speaker = f"{{}} {site.word('affiliation')}" if site.chance(0.6) else "{}"
    rows = (form.format(site.time(it), it.title) for it in events)
    listed = "".join(
        row.replace("NAME", speaker.format(site.word("name"))).replace("TEXT", site.word("sentences")) for row in rows
    )
    return f"<ul>{listed}</ul>" if form.startswith("<li>") else f"<div>{listed}</div>"


def conference(site: Site) -> str:
    """A programme over a few days."""
    site.has_times, site.has_places, site.doors_form, site.title_form = True, False, "", "{topic}"
    site.heading, form = site.word("a") + site.word("b"), site.pick(SLOTS)
    heading = site.pick("<h2>{}</h2> | <h3>{}</h3> | <p><b>{}</b></p> | <p>{}</p>")
    by_day = groupby(site.plan(site.random.randint(2, 3), (3, 4, 6), 1), lambda event: event.day)
    programme = "".join(heading.format(site.date(day)) + slots(site, list(events), form) for day, events in by_day)
    return sections(site) + programme + sections(site)


def sections(site: Site) -> str:
    """What else a page says."""
    parts = []
    for _ in range(site.random.choice([0, 0, 1, 2])):
        items = "".join(
            f"<li>{site.word(site.pick('name | sentences | menu'))}</li>" for _ in range(site.random.randint(2, 5))
        )
        parts.append(
            f"<h2>{site.word('menu')}</h2><p>{site.word('sentences')}</p>" + f"<ul>{items}</ul>" * site.chance(0.6)
        )
    return "".join(parts)


def periods(site: Site) -> str:
    """Each card has its first and last day, with nothing between them."""
    form = site.pick(
        '<li><time>{0}</time><span class="divider"></span><time>{1}</time></li> | <div class="start">{0}</div><div class="end">{1}</div>'
    )
    site.has_times, parts = False, []
    for event in site.plan(site.random.randint(2, 6)):
        dates = form.format(site.date(event.day), site.date(event.day + timedelta(site.random.randint(1, 30))))
        parts.append(
            site.tag(
                "div",
                "record",
                f"<h3>{site.linked(event.title)}</h3><div>{dates}</div>{site.tag('p', 'place', event.place or '')}",
            )
        )
    return "".join(parts)


def showings(site: Site) -> str:
    """Each entry has several starts."""
    site.has_times, site.has_places, site.title_form = True, False, site.pick("{c} | {name} | {c}")
    is_by_day = site.chance(0.5)
    events = site.plan(site.random.randint(1, 4), (2, 3), 2) if is_by_day else site.plan()
    form = site.pick('<a class="btn" href="/t">{}</a>  | <li>{}</li> | <div class="time">{}</div> | <p>{}</p>')
    parts = []
    for day, own in groupby(events, lambda event: event.day):
        parts.append(f"<h2>{site.date(day)}</h2>" * is_by_day)
        for event in own:
            event.starts += [
                event.starts[0] + 180 * later
                for later in range(1, site.random.randint(1, 3))
                if event.starts[0] + 180 * later < 1380
            ]
            times = "".join(form.format(site.clock(start)) for start in event.starts)
            when = site.tag("p", "date", site.date(day)) * (not is_by_day)
            parts.append(site.tag("div", "record", f"<h3>{site.linked(event.title)}</h3>{when}<div>{times}</div>"))
    return "".join(parts)


def runs(site: Site) -> str:
    """Each card has several dates."""
    form, parts = site.pick("<li>{} {}</li> | <p>{} {}</p> | {} {}<br>"), []
    for event in list(site.plan(site.random.randint(2, 5))):
        later = [
            Event(event.day + timedelta(n), event.starts, event.title, event.place)
            for n in range(1, site.random.randint(1, 4))
        ]
        site.events += later
        dates = "".join(form.format(site.date(it.day), site.time(it)) for it in [event, *later])
        place = site.tag("p", "place", event.place or "")
        parts.append(site.tag("div", "record", f"<h3>{site.linked(event.title)}</h3><div>{dates}</div>{place}"))
    return "".join(parts)


def dates_alone(site: Site) -> str:
    site.has_places, site.heading = False, site.word("a") + " " * (site.language != "ja") + site.word("b")
    for event in site.plan(site.random.randint(2, 8)):
        event.title = site.heading
    button = f' <a href="/t">{site.word("buttons")}</a>' * site.chance(0.4)
    states = (
        " |  " if site.language != "en" or site.chance(0.5) else " Available |  Selling fast |  Few left |  Sold out"
    )
    items = "".join(
        f"<li>{site.date(it.day)} {site.time(it)}<span>{site.pick(states)}</span>{button}</li>" for it in site.events
    )
    return (
        f"<p>{site.word('sentences')}</p>" * site.chance(0.5)
        + f"<h2>{site.word('headings')}</h2>" * site.chance(0.4)
        + f"<ul>{items}</ul>"
    )


def talks(site: Site) -> str:
    site.title_form, has_affiliations = "{topic}", site.chance(0.6)
    form = site.pick(
        "<div><h3>{who}</h3><p>{when}</p><p>{what}</p>{where}</div> | <div><p>{when}</p><p><b>{who}</b></p><p>{what}</p>{where}</div> | "
        "<li>{when}: {who}, {what}{where}</li> | <div><h3>{when}</h3><p>{who}</p><p><b>{what}</b></p>{where}</div> | "
        "<div><div>{when}</div><div><p>{who}</p><p>{what}</p>{where}{abstract}</div></div> | "
        "<div><div>{when}</div><div><p>{what}</p><p>{who}</p>{where}{abstract}</div></div> | "
        "<section><h2>{when} - <a href=/p>{who}</a></h2><h2>{what}</h2>{where}{abstract}</section> | "
        "<p><b>{when}</b><br><a href=/p>{who}</a><br><i>{what}</i></p>{where}{abstract}"
    )
    site.heading = site.word("talks_headings")
    label = f"<p><b>{site.word('abstract')}</b></p>" * site.chance(0.5)
    return "".join(
        form.format(
            who=site.word("name") + f" {site.word('affiliation')}" * has_affiliations,
            when=f"{site.date(it.day)} {site.time(it)}",
            what=it.title,
            abstract=f"{label}<p>{site.word('sentences')} {site.word('sentences')}</p>",
            where=site.tag("p", "place", it.place or ""),
        )
        for it in site.plan(site.random.randint(2, 8))
    )


def fixtures(site: Site) -> str:
    versus, form = (
        site.word("versus"),
        site.pick("<td>{} {} {} | <td>{}<td>{}<td>{} | <td><span>{}</span> <span>{}</span> <span>{}</span>"),
    )
    site.doors_form, rows = "", []
    for event in site.plan(site.random.randint(3, 8)):
        home, away = (f"{site.word('a').strip()} {site.pick('FC | United | Town | City')}" for _ in range(2))
        event.title = f"{home} {versus} {away}"
        rows.append(
            f"<tr><td>{site.date(event.day)}<td>{site.time(event)}{form.format(home, versus, away)}<td>{event.place or ''}"
        )
    return f"<table>{''.join(rows)}</table>"


def month_grid(site: Site) -> str:
    site.has_places, site.has_ends, site.doors_form = False, False, ""
    site.events = [it for it in site.plan(site.random.randint(4, 9), (1, 1, 2), 4) if it.day.month == TODAY.month]
    form, are_rows_apart = (
        site.pick("<div>{} {}</div> | <p>{} {}</p> | <br>{} {} | <a href=/e>{} {}</a>"),
        site.chance(0.25),
    )
    site.has_links &= "<a" not in form
    names = WORDS[site.language]["weekdays"].split(" | ")
    rows = ["<tr>" + "".join(f"<th>{name[:3]}" for name in names)]
    for monday in range(1, 32, 7):
        week = range(monday, min(monday + 7, 32))
        on = [
            "".join(form.format(site.time(it), site.linked(it.title)) for it in site.events if it.day.day == day)
            for day in week
        ]
        numbers = [site.tag("div", "date", str(day)) for day in week]
        cells = [numbers, on] if are_rows_apart else [[number + own for number, own in zip(numbers, on)]]
        rows += ["<tr>" + "".join(f"<td>{cell}" for cell in row) for row in cells]
    month = "2027年3月" if site.language == "ja" else WORDS[site.language]["months"].split(" | ")[2] + " 2027"
    return f"<h2>{month}</h2><table>{''.join(rows)}</table>"


def tracks(site: Site) -> str:
    """A table with times down its side, and days or rooms across its top."""
    site.has_places, is_by_day = False, site.chance(0.5)
    site.heading, first = site.title(), TODAY + timedelta(site.random.randint(3, 40))
    across = [first + timedelta(n * is_by_day) for n in range(site.random.randint(2, 4))]
    has_marks = is_by_day and site.chance(0.5)
    rows = ["<tr><th>" + "".join(f"<th>{site.date(day) if is_by_day else 'ABCD'[n]}" for n, day in enumerate(across))]
    for start in range(600, 600 + 150 * site.random.randint(2, 4), 150):
        rows.append(f"<tr><th>{site.clock(start)}")
        for day in across:
            title = (site.heading if has_marks else site.title()) * site.chance(0.8)
            site.events += [Event(day, [start], title, None)] * bool(title)
            rows.append(f"<td>{'●' if title else '－'}" if has_marks else f"<td>{title}")
    return f"<h2>{site.date(first)}</h2>" * (not is_by_day) + f"<table>{''.join(rows)}</table>"


def bodies(site: Site) -> str:
    """A column of dates for each kind of meeting, whose heading may give its time."""
    names = site.random.sample(WORDS[site.language]["bodies"].split(" | "), site.random.randint(2, 3))
    starts = [[site.random.choice([540, 810, 1050, 1140])] * (site.has_times and len(names) < 3) for _ in names]
    form = site.pick("{} {} | {} ({}) | {}<br>{}")
    head = (form.format(name, site.clock(own[0])) if own else name for name, own in zip(names, starts))
    rows = ["<tr>" + "".join(f"<th>{it}" for it in head)]
    for month in range(site.random.randint(2, 6)):
        days = [TODAY + timedelta(28 * month + 8 * at + 2) for at in range(len(names))]
        site.events += [Event(day, own, name, None) for day, own, name in zip(days, starts, names)]
        rows.append("<tr>" + "".join(f"<td>{site.date(day)}" for day in days))
    return f"<table>{''.join(rows)}</table>"


def announcements(site: Site) -> str:
    """Posts that announce events, each with the day of its posting too."""
    form = site.pick(
        "<li>{posted} <a href=/p>【{day}】{title}</a></li> | <article><p>{posted}</p><h2>{title}</h2><p>{label}{day} {time}</p></article> | "
        "<div><h3>{title}</h3><dl><dt>{label}<dd>{day} {time}<dt>{other}<dd>{posted}</dl></div>"
    )
    site.has_places, site.has_times, other = False, site.has_times and "{time}" in form, site.word("menu")
    return "".join(
        form.format(
            posted=site.date(TODAY - timedelta(45 + 3 * n)),
            day=site.date(it.day),
            time=site.time(it),
            title=it.title,
            label=site.labels[0] + site.colon,
            other=other,
        )
        for n, it in enumerate(site.plan(site.random.randint(2, 6)))
    )


def posts(site: Site) -> str:
    """Dated things that are no events."""
    form = site.pick(
        "<article><h3>{title}</h3><p>{date}</p>{text}</article> | <li><span>{date}</span> {title}</li> | "
        "<div><h3>{title}</h3><span>{date}</span></div> | <dt>{date}</dt><dd>{title}</dd>"
    )
    label, day, parts = site.pick(WORDS[site.language]["decoys"].split(" | ")[0] + " | {} | {}"), TODAY, []
    site.date_form = site.pick(" | ".join(it for it in WORDS[site.language]["dates"].split(" | ") if "{y}" in it))
    for _ in range(site.random.randint(2, 7)):
        day -= timedelta(site.random.randint(3, 40))
        text = f"<p>{site.word('sentences')}</p>" * site.chance(0.5)
        parts.append(form.format(title=site.linked(site.word("news")), date=label.format(site.date(day)), text=text))
    return f"<div>{''.join(parts)}</div>"


def news(site: Site) -> str:
    site.heading = site.word("news_headings")
    return posts(site)


LAYOUTS: dict[Callable[[Site], str], int] = {
    cards: 8, siblings: 3, paragraphs: 3, lines: 8, table: 5, definitions: 1, days: 5, timetable: 3,
    showings: 3, runs: 2, dates_alone: 2, talks: 4, fixtures: 1, month_grid: 2, news: 3, conference: 2, periods: 1, tracks: 2, announcements: 2,
    bodies: 2,
}  # fmt: skip


def furnished(site: Site, main: str) -> str:
    """Many pages have nothing but their list."""
    if site.chance(0.25):
        return (
            f"<h1>{site.heading}</h1>" * (site.chance(0.5) or not site.events or site.events[0].title == site.heading)
            + main
        )
    menu = "".join(f'<a href="/{n}">{name}</a> ' for n, name in enumerate(WORDS[site.language]["menu"].split(" | ")))
    if site.events and site.chance(0.08):
        day = (TODAY - timedelta(3 * n) for n in range(site.random.randint(3, 7)))
        items = "".join(f'<li><a href="/news">{site.date(it)} - {site.word("news")}</a></li>' for it in day)
        menu += f'<ul class="{site.pick("dropdown-menu | sub-menu")}">{items}</ul>'
    aside = f"<aside><h2>{site.word('news_headings')}</h2>{posts(site)}</aside>" if site.chance(0.2) else ""
    edited = f"<p>{site.decoy()(Event(TODAY, [], '', None))}</p>" * site.chance(0.2)
    banner = f"<p>{site.word('notices').format(site.date(TODAY + timedelta(77)))}</p>" * site.chance(0.15)
    return (
        f'<html lang="{site.language}"><title>{site.heading} | {site.word("places")}</title><nav>{menu}</nav>'
        f"<main><h1>{site.heading}</h1>{banner}{main}{edited}</main>{aside}<footer><p>{site.word('footer')}</p></footer></html>"
    )


def pages(folder: Path, count: int) -> list[Page]:
    folder.mkdir(parents=True, exist_ok=True)
    generated = []
    for seed in range(count):
        site = Site(seed)
        layout = site.random.choices(list(LAYOUTS), list(LAYOUTS.values()))[0]
        name = f"{layout.__name__}-{seed}"
        (folder / f"{name}.html").write_text(furnished(site, layout(site)))
        events: list[Json] = [
            {
                "starts_at": f"{it.day}" + (f"T{start // 60:02}:{start % 60:02}" if start else ""),
                "title": it.title,
                "place": it.place,
            }
            for it in site.events
            for start in it.starts or [0]
        ]
        url = "https://example.org/" + site.pick(
            "events | whats-on |  | page.html" if events else "news |  | page.html"
        )
        zone = WORDS[site.language]["zone"]
        generated.append(
            Page(name, folder / f"{name}.html", url.strip(), str(TODAY), zone, events, group="generated", is_real=False)
        )
    return generated
