ALTER TABLE plans ADD COLUMN why TEXT NOT NULL DEFAULT '';
ALTER TABLE plans ADD COLUMN changed_at REAL NOT NULL DEFAULT 0;
CREATE INDEX plans_by_change ON plans (changed_at);
ALTER TABLE teammates ADD COLUMN patch_failure TEXT NOT NULL DEFAULT '';
ALTER TABLE teammates ADD COLUMN patch_moved_at REAL NOT NULL DEFAULT 0;
CREATE INDEX teammates_by_change ON teammates (max(since, patch_moved_at)) WHERE lead_id IS NULL;
CREATE INDEX runs_by_teammate ON plan_runs (teammate_id);
