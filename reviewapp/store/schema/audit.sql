-- One row a quality audit, with the state of the linkage that it measures. Its answers are decisions.
CREATE TABLE audits (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    run INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    zoning TEXT NOT NULL,
    last_decision INTEGER NOT NULL,
    size INTEGER NOT NULL,
    strata TEXT NOT NULL
) STRICT;

-- The first `size` positions are the sample. The rest were drawn with it, so that it can be extended.
CREATE TABLE audit_pairs (
    audit INTEGER NOT NULL,
    position INTEGER NOT NULL,
    stratum INTEGER NOT NULL,
    left_key INTEGER NOT NULL,
    right_key INTEGER NOT NULL,
    PRIMARY KEY (audit, position)
) STRICT, WITHOUT ROWID;
