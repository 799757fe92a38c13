-- Views and indexes for reading. docs/querying.md describes them.

-- With `ends_at` in them, what is over can be passed without reading its row.
CREATE INDEX events_by_day ON events (first_day, starts_unix / 60, id, ends_at);
CREATE INDEX events_running ON events (last_day, id, first_day, ends_at) WHERE last_day > first_day;
CREATE INDEX events_by_instant ON events (starts_unix);

CREATE VIEW event_sources AS
SELECT event_id, id AS sighting_id, site, title, starts_at, ends_at, place, url, status, listed,
    first_seen_at, iif(listed, sites.confirmed_at, last_seen_at) AS confirmed_at
FROM sightings JOIN sites ON sites.name = site;

-- SQLite knows no zones, so the day is told by the offset of the event's own start.
CREATE VIEW upcoming_events AS
SELECT *, (SELECT max(confirmed_at) FROM event_sources WHERE event_id = events.id) AS confirmed_at
FROM events
WHERE id IN (
        SELECT id FROM events WHERE first_day >= date('now', '-1 day')
        UNION ALL
        SELECT id FROM events WHERE last_day > first_day AND last_day >= date('now', '-1 day'))
    AND last_day >= date(
        unixepoch('now') + unixepoch(substr(starts_at, 1, 19)) - starts_unix, 'unixepoch')
    AND coalesce(length(ends_at) = 10 OR unixepoch(ends_at) > unixepoch('now'), true)
    AND status != 'withdrawn'
ORDER BY starts_unix, id;

CREATE VIEW recent_changes AS
SELECT changed_at, event_id, title, starts_at, field, old_value, new_value
FROM event_changes JOIN events ON events.id = event_id
ORDER BY event_changes.id DESC;

CREATE VIEW site_health AS
SELECT name AS site, iif(since IS NULL, coalesce(health, 'imported'), 'bad-file') AS health,
    coalesce(since, health_since) AS health_since, verdict,
    coalesce(bad_files.reason, sites.reason) AS reason, crawled_at, confirmed_at,
    (SELECT due_at FROM schedule WHERE site = name) AS due_at,
    (SELECT count(*) FROM sightings WHERE site = name AND listed = 1) AS listed
FROM sites LEFT JOIN bad_files ON bad_files.site = name
UNION ALL
SELECT site, 'bad-file', since, NULL, reason, NULL, NULL, NULL, 0
FROM bad_files WHERE site NOT IN (SELECT name FROM sites);

-- Keeps this database's events apart from another's, in a calendar that subscribes to both.
CREATE TABLE installation (id TEXT NOT NULL) STRICT;
INSERT INTO installation VALUES (lower(hex(randomblob(8))));

-- The search index. A rowid is an event's place in the agenda, so matches come in order.
-- It is written later than the events, so that a crawl or an import does not pay for it.
CREATE VIRTUAL TABLE search_index USING fts5 (
    terms, tokenize = 'ascii', prefix = '3 4 5 6', detail = none, columnsize = 0
);

-- Events with higher ids are not in the index yet.
CREATE TABLE search_progress (event_id INTEGER NOT NULL) STRICT;
INSERT INTO search_progress VALUES (0);

-- Events that have changed since they were indexed, with the time that they were indexed under.
CREATE TABLE search_backlog (
    event_id    INTEGER PRIMARY KEY,
    first_day   TEXT NOT NULL,
    last_day    TEXT NOT NULL,
    starts_unix INTEGER NOT NULL
) STRICT;

CREATE TRIGGER search_after_update AFTER UPDATE ON events
WHEN old.id <= (SELECT event_id FROM search_progress)
BEGIN
    INSERT OR IGNORE INTO search_backlog
    VALUES (old.id, old.first_day, old.last_day, old.starts_unix);
END;

CREATE TRIGGER search_after_delete AFTER DELETE ON events
WHEN old.id <= (SELECT event_id FROM search_progress)
BEGIN
    INSERT OR IGNORE INTO search_backlog
    VALUES (old.id, old.first_day, old.last_day, old.starts_unix);
END;
