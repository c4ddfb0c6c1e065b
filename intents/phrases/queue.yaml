mood: question
takes: [agent]
examples:
  - what's lined up for Betty
  - show the queue
classes:
  queued: >-
    queued [up] | lined up | in line | scheduled | deferred | stacked up | on deck | backed up | planned for later | set (up | to
    run) for later | waiting to (be sent | go [out] | run | send | be delivered | happen | fire) | coming up | up next | piled up
  things: messages | prompts | commands | orders | reminders | jobs | instructions
also: >-
  <things> | <queued> | queue | waiting | pending | later | next | sitting | list | contents | long | tasks | sent | set | something |
  status | everything | empty
say: |
  (queue|backlog)
  (what|anything|something|<things>|<show>) <queued>
  <things> (waiting|pending)
  (pending|waiting|queued|scheduled|upcoming) <things>
  (what|anything) (waiting|pending|next) for {agent}
  what {agent} (have|has|got) waiting
  (what|which|any|list|show) reminders
  what (still|yet) to be sent
  (what|anything) going to (run|happen|fire) (later|tonight|tomorrow|overnight)
