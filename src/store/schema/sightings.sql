-- The facts: sites, and what each says of each event. Instants are RFC 3339 in UTC.

CREATE TABLE sites (
    name         TEXT PRIMARY KEY,
    timezone     TEXT NOT NULL,
    priority     INTEGER NOT NULL DEFAULT 0,
    -- The last accepted or unchanged crawl. It confirms every listed sighting of the site.
    confirmed_at TEXT,
    -- The last crawl, which an imported site does not have: unchanged, accepted, re-learned, held
    -- or failed, and why.
    crawled_at   TEXT,
    verdict      TEXT,
    reason       TEXT,
    -- ok, quiet, rules-broken, held or failing, and since when.
    health       TEXT,
    health_since TEXT,
    -- How many crawls in a row have failed.
    failures     INTEGER NOT NULL DEFAULT 0,
    -- Counts the writes that matter to a crawl, so that two processes cannot undo each other's.
    revision     INTEGER NOT NULL DEFAULT 0,
    -- What lets the next crawl stop early, as JSON.
    memory       TEXT
) STRICT;

CREATE INDEX sites_by_zone ON sites (timezone);

CREATE TABLE sightings (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id      INTEGER,
    site          TEXT NOT NULL REFERENCES sites (name),
    -- Not unique: a source may give a past occurrence's key to a later one.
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
    -- Set while a future sighting is missing: when it is withdrawn unless it has come back.
    withdraw_at   TEXT
) STRICT;

CREATE INDEX sightings_by_site ON sightings (site, listed, starts_at);
CREATE INDEX sightings_by_source ON sightings (site, source_id);
CREATE INDEX sightings_missing ON sightings (site, withdraw_at) WHERE withdraw_at IS NOT NULL;

-- What is kept of each listing page, as JSON.
CREATE TABLE pages (
    site    TEXT NOT NULL,
    page    INTEGER NOT NULL, -- a hash of the address, which may hold a secret
    -- Where a site may have several pages: for when this one is unchanged or fails.
    records TEXT,
    -- Its records' texts, by which a mere rewording is known without reading the page.
    wording TEXT,
    PRIMARY KEY (site, page)
) STRICT;

-- The latest versions of the pattern for each `url` of a site.
CREATE TABLE patterns (
    site       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    address    INTEGER NOT NULL, -- the place of the `url` in the site's file, from 0
    learned_at TEXT NOT NULL,
    reason     TEXT NOT NULL,
    template   TEXT NOT NULL,
    page       BLOB NOT NULL, -- what it was learned from, in gzip
    PRIMARY KEY (site, version)
) STRICT;

-- Each site's latest crawls, less those that only repeated the one before.
CREATE TABLE crawls (
    site       TEXT NOT NULL,
    revision   INTEGER NOT NULL,
    crawled_at TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    reason     TEXT,
    listed     INTEGER NOT NULL,
    added      INTEGER NOT NULL,
    changed    INTEGER NOT NULL,
    missing    INTEGER NOT NULL,
    withdrawn  INTEGER NOT NULL,
    PRIMARY KEY (site, revision)
) STRICT, WITHOUT ROWID;

-- What the webhook has yet to be told.
CREATE TABLE alerts (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    site TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE INDEX alerts_by_site ON alerts (site);
