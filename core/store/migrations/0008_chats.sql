-- Tables of bridge/. An outbox entry knows whom it is for, and which other entries are copies of it.
ALTER TABLE outbox ADD COLUMN person TEXT NOT NULL DEFAULT '';
ALTER TABLE outbox ADD COLUMN scope TEXT NOT NULL DEFAULT 'answer';
ALTER TABLE outbox ADD COLUMN copy_of INTEGER;
CREATE INDEX copies ON outbox (copy_of) WHERE copy_of IS NOT NULL;
CREATE INDEX stranded ON outbox (person) WHERE state = 'stranded';
ALTER TABLE buttons ADD COLUMN spent INTEGER NOT NULL DEFAULT 0;

-- Only what is still to be sent, answered or tapped needs them.
CREATE TEMP TABLE in_use AS
SELECT id, chat, priority, created_at, reply, CAST(substr(json_extract(reply, '$.origin'), 9) AS INTEGER) AS cause
FROM outbox
WHERE (state = 'waiting' OR asks OR id IN (SELECT outbox_id FROM buttons)) AND CASE WHEN json_valid(reply) THEN 1 END;
CREATE UNIQUE INDEX temp.in_use_by_id ON in_use (id);

UPDATE outbox SET person = coalesce((
    SELECT CASE WHEN json_valid(message) THEN json_extract(message, '$.sender') END
    FROM in_use JOIN inbox ON inbox.id = cause WHERE in_use.id = outbox.id
), '') WHERE id IN (SELECT id FROM in_use);

UPDATE outbox SET scope = CASE
    WHEN person = '' THEN 'everyone'
    WHEN priority = 0 OR json_extract(reply, '$.agent_id') OR NOT asks THEN 'news'
    ELSE 'answer'
END WHERE id IN (SELECT id FROM in_use);

UPDATE outbox SET copy_of = (
    SELECT min(first.id) FROM in_use AS first
    WHERE first.id BETWEEN outbox.id - 100 AND outbox.id - 1 AND first.chat != outbox.chat
        AND first.reply = outbox.reply AND outbox.created_at - first.created_at < 1
) WHERE id IN (SELECT id FROM in_use);

UPDATE buttons SET spent = 1 WHERE token IN (
    SELECT json_extract(message, '$.text') FROM inbox
    WHERE done AND CASE WHEN json_valid(message) THEN json_extract(message, '$.kind') = 'tap' END
);
DROP TABLE in_use;
