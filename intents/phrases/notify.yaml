needs: [agent]
or: project
examples:
  - let me know when Alex finishes
  - ping me when Betty is done
classes:
  tell_me: >-
    let me know | (tell | ping | notify | alert | message | text | buzz | wake | warn | inform | call | nudge | poke | update | dm |
    remind) me [up] | (give | send | drop | shoot) me [a | an] (shout | ping | buzz | heads up | nudge | message | note | line | notification |
    alert | text | holler | bell) | shout | holler | yell | (want | need | like) to (know | hear | be told | be notified) | notify | ping | hit me up | say
also: >-
  turn | task | work | job | with | even (if | while | when | though) [i am | you are] (muted | on mute | quiet) | working | what | is doing |
  he | she | running
say: |
  <tell_me> & {when}
  (notify|alert|ping) me (about|on|for) {agent}
  (watch|keep an eye on) {agent} for me
  <tell_me> (if|once) {agent} <ends>
