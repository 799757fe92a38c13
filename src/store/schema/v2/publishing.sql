-- Notes, links and venues.

ALTER TABLE sightings ADD COLUMN note TEXT;
ALTER TABLE sightings ADD COLUMN links TEXT; -- a JSON array of {"label", "url"}
ALTER TABLE sightings ADD COLUMN address TEXT;
ALTER TABLE sightings ADD COLUMN latitude REAL;
ALTER TABLE sightings ADD COLUMN longitude REAL;
-- The source gives only the time at which the doors open.
ALTER TABLE sightings ADD COLUMN is_doors INTEGER NOT NULL DEFAULT 0;
-- The page that lists it, where it has no `url`.
ALTER TABLE sightings ADD COLUMN listing_url TEXT;

ALTER TABLE events ADD COLUMN note TEXT;
ALTER TABLE events ADD COLUMN links TEXT;

ALTER TABLE sites ADD COLUMN display_name TEXT;
-- The site's sightings up to this id came with its first crawl or import, and are not news.
ALTER TABLE sites ADD COLUMN first_crawl_end INTEGER NOT NULL DEFAULT 0;

-- One row for each real place.
CREATE TABLE venues (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL,
    address   TEXT,
    latitude  REAL,
    longitude REAL,
    aliases   TEXT -- a JSON array, for the venues that hedgerow.toml lists
) STRICT;

ALTER TABLE events ADD COLUMN venue_id INTEGER;
-- 0 where no site names a place, so that any `venue_id` is that of the site that lists it.
ALTER TABLE events ADD COLUMN venue_stated INTEGER NOT NULL DEFAULT 0;
-- The venue whose own site it is.
ALTER TABLE sites ADD COLUMN venue_id INTEGER;

-- Venues by hashes of their names and addresses.
CREATE TABLE venue_keys (
    key      INTEGER NOT NULL,
    venue_id INTEGER NOT NULL,
    town     INTEGER, -- a hash, which tells namesakes apart
    PRIMARY KEY (key, venue_id)
) STRICT, WITHOUT ROWID;

-- What each place that has been read came to, by a hash of its text.
CREATE TABLE venue_spellings (
    spelling     INTEGER PRIMARY KEY,
    venue_id     INTEGER,
    venue_stated INTEGER NOT NULL
) STRICT;

CREATE INDEX events_by_change ON events (updated_at);
CREATE INDEX removals ON event_changes (changed_at) WHERE field IN ('hidden', 'merged');

-- The search index has terms for tags and venues now, so it is written again.
DELETE FROM search_index;
DELETE FROM search_backlog;
UPDATE search_progress SET event_id = 0;

-- How far each [[notify]] has been told, by a hash of its webhook and filter.
CREATE TABLE notice_marks (
    target      INTEGER PRIMARY KEY,
    event_id    INTEGER NOT NULL,
    change_id   INTEGER NOT NULL,
    sighting_id INTEGER NOT NULL
) STRICT;

-- What it has yet to be sent.
CREATE TABLE notices (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    target        INTEGER NOT NULL,
    body          TEXT NOT NULL,
    claimed_until INTEGER NOT NULL DEFAULT 0 -- in Unix seconds, by the process that is sending it
) STRICT;

CREATE INDEX notices_by_target ON notices (target);
