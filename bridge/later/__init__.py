"""Commands that wait for an agent, a plan or a time."""
