-- A few words for what the agent was asked to do. NULL until they have been looked for in its stored prompts.
ALTER TABLE agents ADD COLUMN task TEXT;
