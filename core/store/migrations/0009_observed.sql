-- `cursor` takes the place of `transcript_offset` and `last_hook`. Only the agent's kind reads it.
ALTER TABLE agents ADD COLUMN cursor TEXT NOT NULL DEFAULT '{}';
UPDATE agents SET cursor = json_object(
    'offset', transcript_offset,
    'calls', json(CASE WHEN last_hook IS NULL THEN '[]' ELSE json_array(last_hook) END)
);
-- Where it was last seen to work, if that is not where it was started.
ALTER TABLE agents ADD COLUMN moved_to TEXT;
DELETE FROM facts WHERE key GLOB 'background:*' OR key GLOB 'followed:*';

-- A prompt that began a turn, or a reply that ended one.
ALTER TABLE turns ADD COLUMN is_boundary INTEGER NOT NULL DEFAULT 0;
UPDATE turns SET is_boundary = hooked OR role = 'user';

UPDATE orders SET state = 'done'
WHERE state = 'received' AND (turn_id IS NULL OR turn_id IN (SELECT id FROM turns WHERE jsonl_entry_hash IS NOT NULL));

ALTER TABLE requests ADD COLUMN decided_by TEXT;
ALTER TABLE requests ADD COLUMN is_handed_over INTEGER NOT NULL DEFAULT 0;
UPDATE requests SET is_handed_over = outcome IS NOT NULL;

-- `gauges` takes the place of `status_line`, which was Claude Code's own JSON. The next reading brings the limits.
ALTER TABLE agents ADD COLUMN gauges TEXT NOT NULL DEFAULT '{}';
CREATE TEMP TABLE readings AS SELECT
    id,
    json_extract(status_line, '$.at') + 0 AS at,
    json_extract(status_line, '$.cost.total_cost_usd') + 0 AS dollars,
    json_extract(status_line, '$.context_window.used_percentage') + 0 AS percent,
    json_extract(status_line, '$.context_window.context_window_size') + 0 AS size,
    coalesce(json_extract(status_line, '$.context_window.current_usage.input_tokens'), 0)
        + coalesce(json_extract(status_line, '$.context_window.current_usage.cache_creation_input_tokens'), 0)
        + coalesce(json_extract(status_line, '$.context_window.current_usage.cache_read_input_tokens'), 0) AS used
FROM agents WHERE json_valid(status_line);
UPDATE agents SET gauges = (
    SELECT json_object(
        'at', coalesce(at, 0),
        'dollars', coalesce(dollars, 0),
        'context', json(CASE WHEN percent IS NOT NULL AND used > 0 THEN json_object(
            'percent_used', CAST(round(percent) AS INTEGER),
            'tokens_left', CAST(max(round(coalesce(used * 100.0 / percent, size, used) - used), 0) AS INTEGER)
        ) END)
    ) FROM readings WHERE readings.id = agents.id
) WHERE id IN (SELECT id FROM readings);
DROP TABLE readings;

INSERT INTO facts SELECT 'limits', json_group_array(json_object(
    'window', spent.key,
    'percent_used', json_extract(spent.value, '$.used_percentage') + 0,
    'resets_at', json_extract(spent.value, '$.resets_at') + 0
)) FROM facts, json_each(facts.value) AS spent
WHERE facts.key = 'rate_limits' AND spent.key IN ('five_hour', 'seven_day')
    AND CASE WHEN spent.type = 'object' THEN json_type(spent.value, '$.used_percentage') IN ('integer', 'real') END;
DELETE FROM facts WHERE key = 'rate_limits';

-- Whether its folder was there when the host was last asked.
ALTER TABLE projects ADD COLUMN has_folder INTEGER NOT NULL DEFAULT 1;

-- Whether reasoning has been written for it. For earlier teammates only their projects know, so any answer counts.
ALTER TABLE teammates ADD COLUMN has_reasoning INTEGER NOT NULL DEFAULT 0;
UPDATE teammates SET has_reasoning = completion_tokens > 0;
