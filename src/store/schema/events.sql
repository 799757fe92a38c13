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

CREATE INDEX sightings_by_event ON sightings (event_id) WHERE event_id IS NOT NULL;

-- An event's latest changes. `field` is a column of `events`; or `merged` or `split`, with the
-- other event's id as the old value; or `hidden`.
CREATE TABLE event_changes (
    id         INTEGER PRIMARY KEY,
    event_id   INTEGER NOT NULL,
    changed_at TEXT NOT NULL,
    field      TEXT NOT NULL,
    old_value  TEXT,
    new_value  TEXT
) STRICT;

CREATE INDEX event_changes_by_event ON event_changes (event_id);

-- The ids that were merged away. One comes back if its sighting is split off again.
CREATE TABLE event_redirects (
    id          INTEGER PRIMARY KEY,
    event_id    INTEGER NOT NULL,
    sighting_id INTEGER NOT NULL
) STRICT;

CREATE INDEX event_redirects_by_event ON event_redirects (event_id);

-- What the operator decided about a sighting.
CREATE TABLE merge_decisions (
    sighting_id INTEGER PRIMARY KEY,
    -- Sightings with the same number are one event.
    together    INTEGER,
    -- A JSON array of the sightings that are another event.
    apart       TEXT NOT NULL,
    -- An event with a hidden sighting keeps its id, but has no row in `events`.
    hidden      INTEGER NOT NULL
) STRICT;

-- The rest is an index, which `hedgerow rebuild` makes anew. Blobs are lists of 64-bit integers.

-- The fingerprint of the rules and aliases that the index was made under.
CREATE TABLE merge_rules (fingerprint INTEGER NOT NULL) STRICT;

-- One account of an event, given word for word by one sighting or many.
CREATE TABLE merge_accounts (
    -- Filed under `id` as a key, so that new accounts can go at the end of the table.
    slot        INTEGER PRIMARY KEY,
    id          INTEGER NOT NULL,
    -- Negative for a group, 0 for an account that is alone, and null during a rebuild.
    group_id    INTEGER,
    -- It matches every other account of its group, so those pairs need no weighing again.
    matches_all INTEGER NOT NULL,
    members     BLOB NOT NULL, -- a site's hash, a sighting and an event for each
    keys        BLOB NOT NULL
) STRICT;

CREATE INDEX merge_accounts_by_group ON merge_accounts (group_id) WHERE group_id < 0;

CREATE TABLE merge_members (sighting_id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL) STRICT;

-- Sorted pairs of a key and an account: from the key `first` on, and the latest of a range of keys.
CREATE TABLE merge_keys (first INTEGER PRIMARY KEY, pairs BLOB NOT NULL) STRICT;
CREATE TABLE merge_fresh_keys (bucket INTEGER PRIMARY KEY, pairs BLOB NOT NULL) STRICT;

-- Each group's signs that a site's clock is off.
CREATE TABLE merge_votes (
    group_id INTEGER NOT NULL,
    error    INTEGER NOT NULL,
    title    INTEGER NOT NULL,
    PRIMARY KEY (group_id, error, title)
) STRICT, WITHOUT ROWID;

CREATE INDEX merge_votes_by_error ON merge_votes (error, title);
