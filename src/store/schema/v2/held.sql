
-- The page for which a site is held, for the operator to look at.
CREATE TABLE held_pages (
    site       TEXT PRIMARY KEY REFERENCES sites (name) ON DELETE CASCADE ON UPDATE CASCADE,
    address    INTEGER NOT NULL, -- the place in the site's file of the `url` that leads to it, from 0
    page       INTEGER NOT NULL, -- as in `pages`
    url        TEXT NOT NULL,    -- without secrets
    charset    TEXT,
    fetched_at TEXT NOT NULL,
    body       BLOB NOT NULL     -- in gzip
) STRICT;
