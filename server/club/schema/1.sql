-- Format 1. A `member` is a name as `name_key` gives it, and a `place` is a row of `matches`.

CREATE TABLE club (
    name TEXT PRIMARY KEY,  -- 'certificate', for backups; or 'mark': how far the history is filed
    value TEXT NOT NULL
);

CREATE TABLE members (
    member TEXT PRIMARY KEY,
    name TEXT NOT NULL,  -- as it was first given
    is_bot INTEGER NOT NULL,
    key_hash BLOB NOT NULL,
    key_time TEXT NOT NULL DEFAULT '',  -- of the last reset
    joined TEXT NOT NULL DEFAULT (date('now')),
    is_banned INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0  -- counts the host's changes to all members
);
CREATE INDEX members_by_revision ON members (revision);

CREATE TABLE blocks (
    member TEXT NOT NULL,
    other TEXT NOT NULL,
    PRIMARY KEY (member, other)
) WITHOUT ROWID;

-- All the rest follows from the history.

CREATE TABLE matches (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    number INTEGER NOT NULL,
    start TEXT NOT NULL,  -- the history's two records
    ending TEXT
);
CREATE INDEX matches_by_number ON matches (number);

CREATE TABLE hands (
    place INTEGER NOT NULL,
    hand INTEGER NOT NULL,
    score TEXT,  -- after it: seat 1's wins, losses, ties and chips. NULL if it was cut short.
    steps TEXT NOT NULL,  -- as in the state's journal
    PRIMARY KEY (place, hand)
) WITHOUT ROWID;

-- The finished matches of each member, and under '' those of everyone.
CREATE TABLE played (
    member TEXT NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (member, place)
) WITHOUT ROWID;

-- People's latest rated moves.
CREATE TABLE moves (
    id INTEGER PRIMARY KEY,
    member TEXT NOT NULL,
    game TEXT NOT NULL,
    place INTEGER NOT NULL,
    hand INTEGER NOT NULL,
    cost REAL NOT NULL
);
CREATE INDEX moves_by_member ON moves (member, game, id);

-- The latest rated matches between bots. An edge is what `one` won in a hand, less luck.
CREATE TABLE results (
    place INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    one TEXT NOT NULL,
    two TEXT NOT NULL,
    is_ladder INTEGER NOT NULL,
    hands INTEGER NOT NULL,
    edges REAL NOT NULL,
    squares REAL NOT NULL
);

CREATE TABLE standings (
    game TEXT NOT NULL,
    member TEXT NOT NULL,
    hands INTEGER NOT NULL DEFAULT 0,
    matches INTEGER NOT NULL DEFAULT 0,
    matches_won INTEGER NOT NULL DEFAULT 0,
    given_up INTEGER NOT NULL DEFAULT 0,
    last_played TEXT,
    figure REAL,  -- a person's skill or a bot's strength, with its interval
    low REAL,
    high REAL,
    is_provisional INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (game, member)
) WITHOUT ROWID;
