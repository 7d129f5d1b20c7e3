-- {"tokens":["f2341ddc0c5d630661a93087267372fb.4285cfaeec60a5edb7fb355110dcbf32eb8167186a5b33daa04071936b92ebd5","847abf374304265075df8b4819bea7fb.a90694b36f8e4b73f4aaf599bb89a88477d5b54d5629ee7c5627a4c4d031c926","6dbebae52d9fd6e37c18f9dc7550f6bd.f0908f432a6c96577ec8fc9631bd9367148e438121358c422c2eb7dc43b5ef2f"],"finished":"427bd96345e0ef4a9dcb0a32be0acbb4","score":8,"boards":[{"tiles":[0,0,2,0,0,0,2,0,0],"score":0,"moves":0,"seq":0,"last":null},{"tiles":[8,2,0,4,0,0,0,0,0],"score":20,"moves":5,"seq":5,"last":"left"}]}
-- A database of format 2, and above, what it must give back. Never edit it.
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE bests (
    player INTEGER NOT NULL REFERENCES players,
    size INTEGER NOT NULL,
    target INTEGER NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    match INTEGER NOT NULL,
    PRIMARY KEY (player, size, target)
) STRICT, WITHOUT ROWID;
CREATE TABLE journal (
    number INTEGER PRIMARY KEY,
    batch BLOB NOT NULL
, is_whole INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "journal" VALUES(3,X'01BF61598603BFEEF1B4736980787EDA170000000000',1);
INSERT INTO "journal" VALUES(4,X'010642FCAFD86B5964AED99008532D0C1C03000500050403010200',1);
CREATE TABLE matches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id BLOB NOT NULL UNIQUE,
    rules TEXT NOT NULL,
    seed BLOB NOT NULL,
    known_seed INTEGER NOT NULL,
    preset TEXT,
    winner INTEGER,
    reason TEXT NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    ended_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
INSERT INTO "matches" VALUES(1,X'427BD96345E0EF4A9DCB0A32BE0ACBB4','{"mode":"race","size":4,"target":512,"on_deadlock":"chase","time_limit_s":600,"countdown_s":3,"lookahead":8}',X'722520EABD5BE214FDDEBA2C527CB9ED8218A5FE0F375525A0664C540997D021',0,'sprint',0,'resigned',1,1798890495);
CREATE TABLE players (
    number INTEGER PRIMARY KEY,
    id BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL
) STRICT;
INSERT INTO "players" VALUES(1,X'F2341DDC0C5D630661A93087267372FB','ada');
INSERT INTO "players" VALUES(2,X'847ABF374304265075DF8B4819BEA7FB','bo');
CREATE TABLE ratings (
    player INTEGER NOT NULL REFERENCES players,
    preset TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL,
    played_at INTEGER NOT NULL,
    PRIMARY KEY (player, preset)
) STRICT, WITHOUT ROWID;
INSERT INTO "ratings" VALUES(1,'sprint',1.66231089390629767875e+03,2.90318963717980409455e+02,5.99996753723381417988e-02,1,1798890495);
INSERT INTO "ratings" VALUES(2,'sprint',1.33768910609370232124e+03,2.90318963717980409455e+02,5.99996753723381417988e-02,1,1798890495);
CREATE TABLE renames (
    player INTEGER NOT NULL REFERENCES players,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    PRIMARY KEY (player, old)
) STRICT, WITHOUT ROWID;
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    room TEXT NOT NULL
) STRICT;
INSERT INTO "rooms" VALUES('HYZ4EJ','{"setup":{"code":"HYZ4EJ","rules":{"mode":"race","size":3,"target":256,"on_deadlock":"lose","time_limit_s":1800,"countdown_s":0,"lookahead":8},"seed":"79f076abdd19a752db7267bfff2f9022161d120dea919fdaca2ffdfc24ca8c96","preset":null,"ratings":null,"opponent":null},"players":[{"id":"f2341ddc0c5d630661a93087267372fb","name":"ada"},{"id":"847abf374304265075df8b4819bea7fb","name":"bo"}],"left":[false,false],"series":[0,0],"fixture":{"id":"0642fcafd86b5964aed99008532d0c1c","seed":"79f076abdd19a752db7267bfff2f9022161d120dea919fdaca2ffdfc24ca8c96","players":[{"id":"f2341ddc0c5d630661a93087267372fb","name":"ada"},{"id":"847abf374304265075df8b4819bea7fb","name":"bo"}],"rated":false}}');
INSERT INTO "rooms" VALUES('MQR4QW','{"setup":{"code":"MQR4QW","rules":{"mode":"race","size":4,"target":512,"on_deadlock":"chase","time_limit_s":600,"countdown_s":3,"lookahead":8},"seed":"722520eabd5be214fddeba2c527cb9ed8218a5fe0f375525a0664c540997d021","preset":null,"ratings":null,"opponent":{"ghost":"427bd96345e0ef4a9dcb0a32be0acbb4","seat":0}},"players":[{"id":"6dbebae52d9fd6e37c18f9dc7550f6bd","name":"cy"},{"id":"00000000000000000000000000000000","name":"ada","bot":true,"ghost":true}],"left":[false,false],"series":[0,0],"fixture":{"id":"bf61598603bfeef1b4736980787eda17","seed":"722520eabd5be214fddeba2c527cb9ed8218a5fe0f375525a0664c540997d021","players":[{"id":"6dbebae52d9fd6e37c18f9dc7550f6bd","name":"cy"},{"id":"00000000000000000000000000000000","name":"ada","bot":true,"ghost":true}],"rated":false}}');
CREATE TABLE seats (
    number INTEGER PRIMARY KEY,
    player INTEGER NOT NULL REFERENCES players,
    name TEXT NOT NULL,
    bot INTEGER NOT NULL,
    ghost INTEGER NOT NULL,
    rating_before INTEGER,
    rating_after INTEGER,
    seq INTEGER NOT NULL,
    moves BLOB NOT NULL
) STRICT;
INSERT INTO "seats" VALUES(2,1,'ada',0,0,1500,1662,6,X'06000305020003');
INSERT INTO "seats" VALUES(3,2,'bo',0,0,1500,1338,0,X'00');
CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "secrets" VALUES('token key',X'9CEC75EBA5E6CC63D2833ED7D8773D03498373C0F212867F89D8E31AF51ECF5D');
CREATE INDEX seats_by_player ON seats (player);
CREATE INDEX leaderboard ON ratings (preset, rating DESC);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('matches',1);
COMMIT;
PRAGMA user_version = 2;
