-- Where an agent's or a plan's work began, and what became of it.
CREATE TABLE works (
    key TEXT PRIMARY KEY,  -- agent:ID or plan:ID
    base TEXT,
    start TEXT,
    outcome TEXT,
    settled_tip TEXT,
    settled_at REAL
);

-- What one turn, or one undo, did to an agent's files.
CREATE TABLE checkpoints (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id INTEGER NOT NULL REFERENCES agents,
    kind TEXT NOT NULL,
    prompt TEXT NOT NULL,
    began_at REAL NOT NULL,
    ended_at REAL,
    is_late INTEGER NOT NULL DEFAULT 0,
    turn_id INTEGER,
    origin TEXT,
    tools TEXT NOT NULL DEFAULT '[]',
    before TEXT,
    after TEXT,
    changes TEXT,
    doubted TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX checkpoints_by_agent ON checkpoints (agent_id, ended_at);
