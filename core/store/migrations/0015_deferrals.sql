-- Commands that wait for something. A row is closed in the transaction in which its commands are given.
CREATE TABLE deferrals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    origin TEXT NOT NULL,
    deed TEXT NOT NULL,
    terms TEXT NOT NULL,
    kind TEXT NOT NULL,
    words TEXT NOT NULL,
    state TEXT NOT NULL,
    follows INTEGER,
    stage TEXT NOT NULL,
    doubt TEXT NOT NULL DEFAULT '',
    last_run TEXT,
    since REAL NOT NULL
);
CREATE INDEX open_deferrals ON deferrals (id) WHERE stage IN ('waiting', 'held');
CREATE INDEX events_by_agent ON events (agent_id) WHERE agent_id IS NOT NULL;
