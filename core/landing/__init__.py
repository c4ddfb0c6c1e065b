"""Finishes work: commit, check, merge, push, pull request and discard. `landing.py` is the way in."""
