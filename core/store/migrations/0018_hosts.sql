CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

-- A path is now unique only on its host, and SQLite cannot drop a constraint.
PRAGMA defer_foreign_keys = ON;
CREATE TABLE earlier_projects AS SELECT * FROM projects;
DROP TABLE projects;
CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    setup TEXT,
    "check" TEXT,
    source TEXT NOT NULL,  -- added, found (under a project root), gone (no longer found) or removed
    has_folder INTEGER NOT NULL DEFAULT 1,
    kind TEXT,
    host TEXT NOT NULL DEFAULT 'local',
    UNIQUE (host, path)
);
INSERT INTO projects (id, name, path, setup, "check", source, has_folder, kind)
SELECT id, name, path, setup, "check", source, has_folder, kind FROM earlier_projects;
DROP TABLE earlier_projects;
