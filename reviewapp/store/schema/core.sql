-- Small facts about the project, each as JSON: its id, kind, settings, the two sides' descriptions.
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- Large tables (records, scores) in pieces, each a whole Arrow IPC stream.
CREATE TABLE frames (
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (name, position)
) STRICT;

-- Append-only. An undo or a change of mind is a new row; only erasure removes any.
CREATE TABLE decisions (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    left_key INTEGER NOT NULL,
    right_key INTEGER NOT NULL,
    left_id TEXT NOT NULL,
    right_id TEXT NOT NULL,
    left_hash TEXT NOT NULL,
    right_hash TEXT NOT NULL,
    verdict TEXT CHECK (verdict IN ('match', 'nonmatch', 'unsure')),
    reviewer TEXT NOT NULL,
    purpose TEXT NOT NULL CHECK (purpose IN ('review', 'audit', 'adjudication', 'import')),
    note TEXT NOT NULL,
    reason TEXT NOT NULL,
    seconds REAL,
    time TEXT NOT NULL,
    batch TEXT NOT NULL,
    action TEXT NOT NULL,
    actor TEXT NOT NULL,
    run INTEGER,
    revision INTEGER NOT NULL,
    replaces TEXT
) STRICT;

-- One row a scoring. A run counts only once it has a summary, which is written last.
CREATE TABLE runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    generation INTEGER NOT NULL,
    last_decision INTEGER NOT NULL,
    restores INTEGER,
    setup TEXT NOT NULL,
    pairing TEXT NOT NULL,
    model TEXT NOT NULL,
    summary TEXT
) STRICT;
