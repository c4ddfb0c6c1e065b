-- SQLite rewrites a whole row to change one column, so the file, which can be 10 MB, has a row of its own.
CREATE TABLE plan_contents (
    plan_id INTEGER PRIMARY KEY REFERENCES plans,
    content BLOB NOT NULL  -- its SHA-256 once the plan is pruned
);
INSERT INTO plan_contents SELECT id, content FROM plans;
UPDATE plans SET content = x'', context = substr(context, 1, 6000);

-- Changes with its tasks, so that a board in memory can be told from a stale one.
ALTER TABLE plans ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
-- Which tasks of the file it runs: the Task Master tag, and whether "Task N" headings are the tasks.
ALTER TABLE plans ADD COLUMN tag TEXT;
ALTER TABLE plans ADD COLUMN reads_headings INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plans ADD COLUMN pruned INTEGER NOT NULL DEFAULT 0;

ALTER TABLE plans ADD COLUMN waits_for_quota INTEGER NOT NULL DEFAULT 0;
UPDATE plans SET waits_for_quota = 1 WHERE 'plan-quota:' || id IN (SELECT key FROM facts WHERE value = 'true');
DELETE FROM facts WHERE key GLOB 'plan-quota:*';

CREATE INDEX runs_by_agent ON plan_runs (agent_id);
CREATE INDEX runs_by_task ON plan_runs (plan_id, key);
CREATE INDEX hooked_tasks_by_project ON hooked_tasks (project_id);

UPDATE plan_tasks SET task = json_set(task, '$.merged', json('true'))
WHERE json_extract(task, '$.status') = 'completed' AND NOT json_extract(task, '$.skipped')
    AND json_extract(task, '$.fixes') IS NULL AND (plan_id, key) IN (SELECT plan_id, key FROM plan_runs);

-- Likewise, what never changes about a task is kept apart from how it stands.
CREATE TABLE plan_task_definitions (
    plan_id INTEGER NOT NULL REFERENCES plans,
    key TEXT NOT NULL,
    definition TEXT NOT NULL,
    UNIQUE (plan_id, key)
);
INSERT INTO plan_task_definitions SELECT plan_id, key, json_object(
    'title', json_extract(task, '$.title'),
    'details', json_extract(task, '$.details'),
    'depends_on', json_extract(task, '$.depends_on')
) FROM plan_tasks;
UPDATE plan_tasks SET task = json_remove(task, '$.title', '$.details', '$.depends_on');
