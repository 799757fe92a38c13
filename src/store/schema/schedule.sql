-- When the daemon next crawls each site. A row goes when the site's file does.
CREATE TABLE schedule (
    site        TEXT PRIMARY KEY,
    due_at      TEXT NOT NULL,    -- UTC, RFC 3339
    planned_at  TEXT NOT NULL,    -- when due_at was chosen
    failures    INTEGER NOT NULL, -- the daemon's failed crawls in a row
    fingerprint INTEGER NOT NULL  -- of the site's settings then
) WITHOUT ROWID;
