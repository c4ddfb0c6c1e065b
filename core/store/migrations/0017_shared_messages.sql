-- It went out in one message with others, which cannot be edited for its sake.
ALTER TABLE outbox ADD COLUMN is_shared INTEGER NOT NULL DEFAULT 0;
