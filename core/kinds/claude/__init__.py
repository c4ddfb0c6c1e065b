"""What is known about the Claude Code CLI: how it is started, what it shows, writes and reports."""
