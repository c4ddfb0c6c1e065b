mood: question
needs: [agent]
finds: any
examples:
  - what did Cleo say
  - read me Alex's last reply
classes:
  reply: >-
    reply | message | response | answer | output | words | replies | messages | msg | verdict | conclusion | take |
    findings
  said: >-
    say | said | says | saying | reply | replied | answer | answered | respond | responded | write back | wrote [back]
    | (come | came | get | got) back [with] | report [back] | reported | tell me | told me | conclude | concluded |
    (come | came) up with | end with | ended with | have to say
also: >-
  last | latest | most recent | recent | final | previous | thing | back | out | aloud | loud | read | repeat | replay
  | hear | missed | <reply> | <said> | time | newest | play | word
say: |
  (what|thing|anything|did|has) {agent} <said>
  how {agent} (responded|replied|answered|respond)
  {agent} ('s|last|latest|recent|final|previous|newest) <reply>
  (<reply>|text) (from|of|by) {agent}
  (read|repeat|replay|recite) {agent}
  (last|latest) (thing|word) from {agent}
  (what is the latest|hear) from {agent}
  {agent} <said> what
  (last|latest) <reply> {agent}
  what <said> {agent}
  what was that from {agent}
  what {agent} and {agent} <said>
loose: |
  what did {agent} write
  {agent} (last|latest)
  (last|latest) (reply|response)
  {agent} <reply>
  what (did|has) {agent} (find|found|decide|figure out)
