mood: question
examples:
  - say that again
  - repeat that
classes:
  again: again | one more time | once more | once again | another time
also: >-
  <again> | last | (reply | message | answer | bit | part | one | thing | sentence | voice note | note) | said | say |
  slower | slowly | louder | back | i (did not (catch | hear | get) | missed) [that | it | you]
say: |
  (say|play|read|tell me|hear) (that|it|this|last (one|message|reply|thing|bit|part|voice note)) <again>
  (repeat|replay) (that|it|this|yourself|last|what you|message|reply|answer|voice note)
  what (did|have) you (just say|say|said|just said)
  i (did not|could not) (catch|hear) (that|it|you|what you said)
  run that (by|past) me again
  (play|read) (that|it) back
bare: |
  (repeat|replay|come again|say again|what was that|pardon [me]|one more time|sorry what|say what|i missed that)
  (did not|could not) (catch|hear) (that|it|you)
  (again|once more) please
