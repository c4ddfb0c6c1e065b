-- The kind of its new agents. NULL leaves that to the settings.
ALTER TABLE projects ADD COLUMN kind TEXT;
