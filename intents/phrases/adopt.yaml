takes: [project, host]
examples:
  - pick up the session in zephyr
  - adopt the Claude that is already running
classes:
  take: >-
    adopt | pick up | attach [to] | take over | follow | (hook | latch | tap | plug) (into | onto | on to | up to | in
    to) | connect to | track | watch | join | import | claim | grab | monitor | take (control | charge) of | link [to]
    | manage | take on | bring in | pull in | keep an eye on | start (following | tracking | watching) | register |
    rope in | take in | take up | sync with | look after | supervise | shadow
  session: <agent_noun> | sessions | terminal | tmux [session] | one | pane
also: >-
  existing | already | running | open | [that | which] i [already | just] (started | opened | have | left | launched |
  had | have got | ran | was using) | that is | which is | is | by hand | manually | myself | tmux | terminal | laptop
  | desktop | machine | computer | desk | going | live | earlier | code | there is | whatever | what | there is (a |
  an) | i (have | have got | started | opened | left | launched) (a | an)
say: |
  <take> <session>
  <take> {project} <session>
  adopt {project}
  (attach to|take over|hook into) {project}
  (pick|take|hook) <session> (up|over)
  <session> (already|running|open) (adopt|pick (it|that) up|take (it|that) over|follow (it|that)|attach|grab (it|that)|hook (into|onto) it)
  (bring|take|put) <session> under (control|wing)
  find <session> i (have|left) (open|running)
bare: |
  adopt [it|that]
