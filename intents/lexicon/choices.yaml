# Slots that hold one of a few fixed names, and what each may be called.
role:
  coder: coder | coders | programmer | developer | glm dev | implementer | coding (teammate | agent | task | job)
  reviewer: reviewer | reviewers | code reviewer | (review | reviewing) (teammate | agent | task | job) | glm review
  tester: tester | testers | qa | (test | testing) (teammate | agent) | test writer
  planner: planner | planners | architect | planning (teammate | agent | task | job)
  researcher: researcher | researchers | research (teammate | agent | task | job | assistant) | glm research
kind:
  claude: claude [code]
  codex: "[openai | open ai] (codex | codecs | code x) [cli]"
  gemini: "[google] gemini [cli]"
mode:
  plan: (plan | planning | read only | readonly) [only] [mode]
  accept edits: >-
    [auto] (accept | accepting | accepts) [all] (edits | edit | changes) [mode] | acceptedits [mode] | auto (accept |
    edit | edits) [mode] | (edit | edits | accept) mode
  auto: (auto | automatic | autonomous | autopilot) [mode]
  default: >-
    (default | normal | manual | regular | standard | usual | ordinary) [permission | permissions | approval] [mode] |
    (ask | asking) [first] mode
  bypass: >-
    (bypass | bypassing) [permissions | permission] [mode] | bypasspermissions [mode] | yolo [mode] | [dangerously]
    skip permissions [mode]
  dont ask: (do not ask | dontask) mode
