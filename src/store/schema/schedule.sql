-- When the daemon next crawls each site. A row goes when the site's file does.
CREATE TABLE schedule (
    site        TEXT PRIMARY KEY,
    due_at      TEXT NOT NULL,    -- UTC, RFC 3339
    planned_at  TEXT NOT NULL,    -- when due_at was chosen
    failures    INTEGER NOT NULL, -- the daemon's failed crawls in a row
    fingerprint INTEGER NOT NULL  -- of the site's settings then
) WITHOUT ROWID;

-- The site files that the daemon could not use when it last read them.
CREATE TABLE bad_files (
    site   TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    since  TEXT NOT NULL,
    told   INTEGER NOT NULL DEFAULT 0 -- the webhook has had it
) STRICT, WITHOUT ROWID;
