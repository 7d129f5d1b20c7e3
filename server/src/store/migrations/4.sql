-- The operator chose the name, and the player cannot change it.
ALTER TABLE players ADD COLUMN is_name_imposed INTEGER NOT NULL DEFAULT 0;
UPDATE players SET is_name_imposed = 1 WHERE (number, name) IN (SELECT player, new FROM renames);
ALTER TABLE players ADD COLUMN renamed_at INTEGER NOT NULL DEFAULT 0;
UPDATE players SET name = 'Former player' WHERE id = zeroblob(16);

-- Players who cannot connect, and are on no list.
CREATE TABLE barred (
    player INTEGER PRIMARY KEY REFERENCES players,
    is_banned INTEGER NOT NULL DEFAULT 0,
    is_forgotten INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Seats whose loss of rating to a banned player has been given back.
CREATE TABLE refunds (seat INTEGER PRIMARY KEY) STRICT;

-- Players who were renamed, banned or forgotten, until the server has applied that to its rooms and connections.
CREATE TABLE orders (number INTEGER PRIMARY KEY, player BLOB NOT NULL) STRICT;

CREATE INDEX rated_seats ON seats (player) WHERE rating_before IS NOT NULL;

-- Whom each ghost recalls. For earlier ghosts that is anyone who played its seed under its name.
CREATE TABLE recalled (
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL,
    PRIMARY KEY (seat, player)
) STRICT, WITHOUT ROWID;

CREATE INDEX recalled_by_player ON recalled (player);

WITH ghosts AS MATERIALIZED (
    SELECT seats.number AS seat, name, seed FROM seats JOIN matches ON matches.number = seats.number / 2 WHERE ghost
), originals AS MATERIALIZED (
    SELECT DISTINCT player, name, seed FROM seats JOIN matches ON matches.number = seats.number / 2
    WHERE NOT ghost AND seed IN (SELECT seed FROM ghosts)
)
INSERT INTO recalled SELECT seat, player FROM ghosts JOIN originals USING (name, seed);

-- The early moves of long live matches, written once. The journal has the moves that follow.
CREATE TABLE openings (
    number INTEGER PRIMARY KEY,
    match BLOB NOT NULL,
    progress BLOB NOT NULL
) STRICT;

CREATE INDEX openings_by_match ON openings (match);
