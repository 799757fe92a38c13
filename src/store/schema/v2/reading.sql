-- A changed page is read by its pattern, so its texts are no longer kept.

DELETE FROM pages WHERE records IS NULL;
ALTER TABLE pages DROP COLUMN wording;
