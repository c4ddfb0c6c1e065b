takes: [project, host]
examples:
  - cancel the zephyr plan
  - abort the plan
also: >-
  running | for good | permanently | entirely | altogether | execution | active | rest | remaining | tasks | that is |
  with | rest of | all of
say: |
  (<cancel>|give up on|throw (out|away)|quit|bail on|nix|toss|shut down) <plan>
  (call|throw|shut|tear|toss) <plan> (off|out|away|down|up)
  (stop|halt) <plan> (for good|permanently|entirely|altogether)
  <plan> (cancel|abort)
bare: |
  can the plan
guess: |
  (forget [about]|delete|remove|dump|scrub) <plan>
