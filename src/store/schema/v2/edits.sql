
-- A person's value for one field of an event. It is kept by the sighting whose value it replaces,
-- so it goes wherever a merge or a split takes that sighting.
CREATE TABLE edits (
    id          INTEGER PRIMARY KEY,
    sighting_id INTEGER NOT NULL REFERENCES sightings (id) ON DELETE CASCADE,
    field       TEXT NOT NULL, -- a column of `events`
    value       TEXT,
    edited_at   TEXT NOT NULL,
    -- A site has changed the field since, so the edit no longer applies.
    overtaken   INTEGER NOT NULL DEFAULT 0,
    -- What the sites last said of the field, as JSON.
    said        TEXT NOT NULL,
    UNIQUE (sighting_id, field)
) STRICT;
