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
