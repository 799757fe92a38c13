-- Few events are cancelled, postponed or withdrawn, so a search for them has indexes of its own.
CREATE INDEX unusual_events_by_day ON events (first_day, starts_unix / 60, id, ends_at)
WHERE status != 'scheduled';
CREATE INDEX unusual_events_running ON events (last_day, id, first_day, ends_at)
WHERE last_day > first_day AND status != 'scheduled';
