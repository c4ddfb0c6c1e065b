"""Codex, through a private app server for each agent, with its terminal UI in the pane."""
