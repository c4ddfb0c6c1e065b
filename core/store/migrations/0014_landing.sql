-- A commit, check, merge, push, pull request, discard or new project that the person has asked for.
CREATE TABLE landing_jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER REFERENCES projects,
    origin TEXT,
    terms TEXT NOT NULL,
    progress TEXT NOT NULL DEFAULT '{}',
    ended_at REAL
);
CREATE INDEX unfinished_landing_jobs ON landing_jobs (id) WHERE ended_at IS NULL;

CREATE TABLE pull_requests (
    work TEXT PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    url TEXT NOT NULL,
    head TEXT NOT NULL,
    is_merged INTEGER NOT NULL,
    origin TEXT,
    watched_since REAL  -- NULL once the outcome of its checks has been told
);
