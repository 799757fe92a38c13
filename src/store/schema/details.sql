-- What was read from detail pages, so that each is fetched only when new, changed or stale.

CREATE TABLE details (
    site   TEXT NOT NULL,
    page   INTEGER NOT NULL, -- a hash of the address
    detail TEXT NOT NULL,    -- JSON
    PRIMARY KEY (site, page)
) STRICT;

CREATE TABLE detail_patterns (
    site     TEXT PRIMARY KEY,
    template TEXT NOT NULL -- JSON
) STRICT;
