takes: [agent]
examples:
  - scratch that last message
  - take back what I queued for Betty
classes:
  take_back: >-
    scratch | cancel | take back | unsend | retract | withdraw | recall | delete | remove | drop | forget [about] | never mind |
    strike | pull [back] | scrap | do not (send | deliver) | disregard | ignore | undo | kill | bin | ditch | get rid of
  message: message | prompt | instruction | order | reminder | msg | (thing | one | command) i (sent | queued | said | scheduled)
  last: last | latest | previous | queued | scheduled | pending | waiting | most recent
also: >-
  <last> | <message> | queue | i | sent | queued [up] | just | said | told | asked | lined up | out | off | back | thing | what |
  scheduled | item | entry | command | task | after all
say: |
  (unqueue|dequeue|unsend)
  <take_back> <last> <message>
  <take_back> (that|my|the) <message>
  <take_back> (queued|scheduled) (one|thing|task|command|item|job)
  <take_back> (what|whatever) i (sent|queued|said|told|asked|scheduled|lined up)
  <take_back> (what|whatever) is (queued|lined up|scheduled)
  (<take_back>|take) (from|off|out of|in) queue
  take <message> back
  do not send (that|the|my) last [one]
  retract (that|it)
  (cancel|abort|call off) (check|checks|test run) => check
  (cancel|abort|call off) merge => merge
  (cancel|abort|call off) push => push
  (cancel|abort|call off) clone => clone
bare: |
  stop (the|that) check => check
  (cancel|abort) the tests => check
  stop ((the|that) merge|merging) => merge
  stop ((the|that) push|pushing) => push
  stop ((the|that) clone|cloning) => clone
  (scratch that|strike that|[i] take (that|it) back|(scratch|cancel|take back) (that|the|my) last one)
