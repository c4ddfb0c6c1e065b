"""What is known about Gemini CLI: how it is started, what it shows, writes and reports."""
