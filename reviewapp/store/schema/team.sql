-- Work packets that were handed out. A recalled packet's pairs are back in the queue; it can still be merged.
CREATE TABLE packets (
    uid TEXT PRIMARY KEY,
    number INTEGER NOT NULL UNIQUE,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL,
    run INTEGER NOT NULL,
    recalled INTEGER NOT NULL
) STRICT;

-- The records' hashes stay here and not in the packet, where they would let a left-out value be guessed.
CREATE TABLE packet_pairs (
    packet INTEGER NOT NULL,
    left_key INTEGER NOT NULL,
    right_key INTEGER NOT NULL,
    left_hash TEXT NOT NULL,
    right_hash TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (packet, left_key, right_key)
) STRICT, WITHOUT ROWID;

-- Each time that someone looked behind a mask. Append-only.
CREATE TABLE reveals (
    uid TEXT PRIMARY KEY,
    left_key INTEGER NOT NULL,
    right_key INTEGER NOT NULL,
    field TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL
) STRICT;
