-- The recent versions of a site's pages, by which an old copy, or an event that was pushed off
-- the end of a list, is known.
CREATE TABLE histories (
    site  TEXT PRIMARY KEY,
    pages TEXT NOT NULL -- JSON
) STRICT;

-- A hash of the site's first `url`, by which its file is known under a new name.
ALTER TABLE sites ADD COLUMN url_hash INTEGER;
UPDATE sites SET url_hash = memory ->> '$.pages[0].key' WHERE json_valid(memory);
CREATE INDEX sites_by_url ON sites (url_hash);
