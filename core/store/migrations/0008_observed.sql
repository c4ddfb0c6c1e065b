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
