-- A changed page is read by its pattern, so its texts are no longer kept.

DELETE FROM pages WHERE records IS NULL;
ALTER TABLE pages DROP COLUMN wording;
-- The page's dates, and how the pattern marked each record, for what its next version leaves unchanged.
ALTER TABLE pages ADD COLUMN memo BLOB;

-- pattern, rules or discovery; NULL where no web page was read.
ALTER TABLE crawls ADD COLUMN read_by TEXT;
