needs: [agent]
finds: any
default: last agent
examples:
  - roll back what Betty just did
  - undo Alex's last turn
classes:
  undo: undo | revert | roll back | rollback | rewind | reverse | back out | unwind | take back | walk back | wind back
also: >-
  last | latest | previous | recent | most recent | turn | step | round | move | edit | edits | change | changes | files |
  work | what | whatever | did | done | has | made | changed | just | he | she | back | (as | how | the way | where | like) (they | it) (were | was) |
  [from] before | to before | mess | stuff | thing | bit | code | set | batch | state | action | wrote | broke
say: |
  <undo> {agent}
  <undo> (that|it|this|last|change|changes)
  (roll|wind|walk|back) {agent} (back|out)
  (roll|wind) (that|it) back
  (put|set|get|change|return) {agent} (files|code) (back|as they were|how they were)
  (put|set|get|change|return) (files|code|everything|things) back {agent}
  restore {agent} (files|code)
  (restore|go back) (before|to before) {agent}
  (throw away|scrap|drop|discard|cancel|get rid of|ditch|bin) {agent} (last|latest) (turn|change|changes|edit|edits)
  (cancel|delete|remove) (last|latest) (turn|change|changes|edit|edits) {agent}
  go back (one|a) (step|turn) {agent}
  ((ctrl|control|command) z) {agent}
bare: |
  (undo|revert|roll back|rollback)
