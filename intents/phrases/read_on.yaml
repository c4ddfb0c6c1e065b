mood: question
takes: [agent]
finds: any
examples:
  - read me the whole thing
  - read the rest
classes:
  read: read | speak | say | play | tell me | give me | hear | listen to | recite
  rest: >-
    rest | remainder | (whole | full | entire | complete) (thing | answer | reply | message | response | text | version |
    lot | story) | next (part | bit | section | chunk | piece | paragraph) | long version | remaining (part | bit) | second
    (part | half) | in full | all of (it | that) | it all
also: >-
  <answer> | <rest> | out | aloud | loud | last | said | says | wrote | read | reading | hear | voice | go on | to the
  end | not just the (summary | headline | start) | continue | word for word
say: |
  <read> <rest>
  <read> (whole|full|entire|complete|all) {agent} <answer>
  <read> {agent} (whole|full|entire|complete) <answer>
  (read|speak) (everything|all) {agent} (said|wrote)
  (keep|continue|carry on|go on|resume|finish|keep on) (reading|to read|with the reading)
  read (on|more|further|to the end)
  <rest> of {agent} (<answer>|said)
  what else (did|does) {agent} (say|write)
  (continue|go on|carry on) {agent} <answer>
  what is the rest of (it|that)
bare: |
  ([the] (rest|next part|next bit|whole thing|full answer|rest of it)|what is the rest)
