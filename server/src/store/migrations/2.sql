-- Set if the row holds its matches from their first move, in place of what earlier rows say of them.
ALTER TABLE journal ADD COLUMN is_whole INTEGER NOT NULL DEFAULT 0;
