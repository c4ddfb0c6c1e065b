-- What may be allowed without asking. `tag` is one launch of one agent, or NULL for every agent.
CREATE TABLE trusts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id INTEGER REFERENCES agents,
    tag TEXT,
    covers TEXT NOT NULL,
    words TEXT NOT NULL,
    until REAL,
    until_idle INTEGER NOT NULL,
    origin TEXT,
    ended_at REAL
);
ALTER TABLE requests ADD COLUMN trust_id INTEGER;
CREATE INDEX requests_by_trust ON requests (trust_id) WHERE trust_id IS NOT NULL;

-- Events that are not told yet, because the person may be at the agent's terminal. `id` is the event's.
CREATE TABLE desk_news (
    id INTEGER PRIMARY KEY,
    agent_id INTEGER NOT NULL REFERENCES agents,
    happened_at REAL NOT NULL,
    is_due INTEGER NOT NULL DEFAULT 0
);
