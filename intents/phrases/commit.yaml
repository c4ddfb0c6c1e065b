needs: [agent]
takes: [text]
finds: any
default: last agent
examples:
  - commit Betty's changes
  - commit Alex's work with the message fix the rounding
classes:
  commit: commit | check in | git commit | (make | do | create) [a | the] commit
  saying: >-
    [with] [the | a | this] [commit] (message | msg) [is | of | saying] | saying | as | [and] call it | called |
    titled | m | [and] (say | name it | label it) | the message (is | should be)
also: <their_work> | uncommitted | staged | outstanding | locally | stage | save
say: |
  (commit|git commit|(make|do|create) (a|the) commit) {agent}
  check in {agent} <work>
  <commit> {agent} [<work>] <saying> {text}
  <commit> (<work>|it|that|everything) <saying> {text}
  <commit> {agent} [<work>] {after_colon}
  (get|want|need) {agent} <work> committed
  commit (<work>|it|that|this|everything|what)
  save {agent} <work> (in|to|as|with) (git|a commit)
  commit (with [the|a] message|message) {text}
  (put|wrap|lock in|record|turn) <work> (in|into|as|with) commit
loose: |
  <commit> {agent} [<work>] with {text}
bare: |
  [git] commit
