-- The facts: sites, and what each says of each event. Instants are RFC 3339 in UTC.

CREATE TABLE sites (
    name         TEXT PRIMARY KEY,
    timezone     TEXT NOT NULL,
    priority     INTEGER NOT NULL DEFAULT 0,
    -- The last accepted or unchanged crawl. It confirms every listed sighting of the site.
    confirmed_at TEXT
) STRICT;

CREATE TABLE sightings (
    id            INTEGER PRIMARY KEY,
    event_id      INTEGER,
    site          TEXT NOT NULL REFERENCES sites (name),
    source_id     TEXT NOT NULL,
    title         TEXT NOT NULL,
    starts_at     TEXT NOT NULL,
    ends_at       TEXT,
    place         TEXT,
    url           TEXT,
    description   TEXT,
    image         TEXT,
    price         TEXT,
    status        TEXT NOT NULL,
    tags          TEXT, -- a JSON array
    extra         TEXT, -- a JSON object
    listed        INTEGER NOT NULL,
    first_seen_at TEXT NOT NULL,
    -- Set while the sighting is not listed: the last crawl that had it.
    last_seen_at  TEXT,
    UNIQUE (site, source_id)
) STRICT;
