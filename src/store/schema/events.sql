-- One row for each real occurrence, merged from its sightings.

CREATE TABLE events (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    title       TEXT NOT NULL,
    starts_at   TEXT NOT NULL,
    ends_at     TEXT,
    place       TEXT,
    url         TEXT,
    description TEXT,
    image       TEXT,
    price       TEXT,
    status      TEXT NOT NULL,
    tags        TEXT, -- a JSON array
    timezone    TEXT NOT NULL,
    -- The first and last local day, and the start in Unix seconds for sorting across zones.
    first_day   TEXT NOT NULL,
    last_day    TEXT NOT NULL,
    starts_unix INTEGER NOT NULL,
    sequence    INTEGER NOT NULL DEFAULT 0,
    created_at  TEXT NOT NULL,
    updated_at  TEXT NOT NULL
) STRICT;

CREATE TABLE event_changes (
    id         INTEGER PRIMARY KEY,
    event_id   INTEGER NOT NULL,
    changed_at TEXT NOT NULL,
    field      TEXT NOT NULL,
    old_value  TEXT,
    new_value  TEXT
) STRICT;

-- The ids that were merged away.
CREATE TABLE event_redirects (
    id       INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL
) STRICT;
