-- The texts of a project whose left records are names in documents.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL
) STRICT;

-- What users have said of stretches of those texts, oldest first. A null type means that it is not a name.
CREATE TABLE corrections (
    sequence INTEGER PRIMARY KEY,
    document TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    type TEXT
) STRICT;
