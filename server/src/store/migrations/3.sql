-- When idleness will make the rating provisional. 0 if it is already.
ALTER TABLE ratings ADD COLUMN settled_until INTEGER NOT NULL DEFAULT 0;

-- Each idle day adds the square of the volatility, on the rating's scale, to that of the deviation.
UPDATE ratings SET settled_until = played_at + 86400 * (1 + CAST(
    (110 * 110 - deviation * deviation) / (173.7178 * 173.7178 * volatility * volatility) AS INTEGER
)) WHERE deviation <= 110;

DROP INDEX leaderboard;
CREATE INDEX leaderboard ON ratings (preset, rating DESC, player, settled_until);
-- Most players never settle, and the first page should not have to pass over them.
CREATE INDEX once_settled ON ratings (preset, rating DESC, player, settled_until) WHERE settled_until > 0;
CREATE INDEX settled ON ratings (preset, settled_until) WHERE settled_until > 0;

-- As JSON, if there are any.
ALTER TABLE matches ADD COLUMN caveats TEXT;

-- Rated matches that have yet to be compared with the search.
CREATE TABLE unreviewed (match INTEGER PRIMARY KEY) STRICT;
INSERT INTO unreviewed SELECT DISTINCT number / 2 FROM seats WHERE rating_before IS NOT NULL AND seq >= 150;

-- Games in which a stretch of unforced moves agreed too well with the search.
CREATE TABLE flags (
    player INTEGER NOT NULL REFERENCES players,
    match INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    agreed INTEGER NOT NULL,
    compared INTEGER NOT NULL,
    first_move INTEGER NOT NULL,
    moves INTEGER NOT NULL,
    span_ms INTEGER NOT NULL,
    PRIMARY KEY (player, match)
) STRICT, WITHOUT ROWID;

-- Players who are off the leaderboards until the operator clears them.
CREATE TABLE suspects (player INTEGER PRIMARY KEY REFERENCES players) STRICT;

-- One row: where the server was last reached, for the links that the operator's commands print.
CREATE TABLE site (one INTEGER PRIMARY KEY CHECK (one = 1), origin TEXT NOT NULL) STRICT;
