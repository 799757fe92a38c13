"""Prints the events of an iCalendar file as Python's icalendar reads them, one JSON object a line."""

import json
import sys
from datetime import date, datetime
from pathlib import Path

from icalendar import Calendar


def moment(value: date) -> str | int:
    return int(value.timestamp()) if isinstance(value, datetime) else value.isoformat()


for event in Calendar.from_ical(Path(sys.argv[1]).read_bytes()).walk("VEVENT"):
    assert not event.errors, event.errors
    texts = ("UID", "SUMMARY", "LOCATION", "DESCRIPTION", "URL", "STATUS")
    read: dict[str, object] = {name: str(event[name]) for name in texts if name in event}
    read |= {name: moment(event[name].dt) for name in ("DTSTART", "DTEND") if name in event}
    if "ATTACH" in event:
        attached = event["ATTACH"]
        read["ATTACH"] = [str(link) for link in (attached if isinstance(attached, list) else [attached])]
    if "GEO" in event:
        read["GEO"] = [event["GEO"].latitude, event["GEO"].longitude]
    print(json.dumps(read | {"SEQUENCE": int(event["SEQUENCE"])}))
