"""Runs a project's plan file: a worker and a worktree for each task, and one branch for the result.

`board`, `transitions` and `scheduling` are the rules, and are pure. `engine` applies them in a transaction. `runner`
does the slow work that follows, and `workers` turns what agents and teammates do into the rules' next input.
"""
