"""The files and flags that decide what an agent may do unasked. Any kind of agent can change another's."""

import re

NAMES_SETTINGS = re.compile(
    r"\.claude(\.json|/(settings[\w.]*\.json|hooks\b))|\.mcp\.json|--dangerously-skip-permissions|bypassPermissions"
    r"|(?<!\w)\.codex\b|CODEX_HOME|--dangerously-bypass|danger-full-access|--yolo"
    r"|\.gemini/(settings\.json|trustedFolders\.json|policies\b|hooks\b)|mode[= ]yolo"
)
