mood: question
takes: [project, host]
examples:
  - how is the zephyr plan going
  - plan status
classes:
  progress: >-
    status | progress | going | doing | (coming | getting | moving) (along | on) | far [along] | done | finished |
    complete | completed | left | remaining | running | paused | stuck | stand | stands | state | update | updates |
    progressing | happening | looking | (step | steps | task | tasks) | news | next | on track | up to | shaping up |
    finish | stage | percent | eta | blocked | latest | goes | go | tracking | faring | holding up | behind | ahead |
    halfway | working | active | failed | failing
also: <progress> | along | through | long | longer | more | until | to go | gotten | come | close | check in | made
say: |
  <plan> & <progress>
  (how is|where is|where are we|where|check [in|up] on|what is up with|how about) <plan>
  (what|which) step (are we|is it) (on|at|up to)
  (what|which|how many) (tasks|steps) (left|remaining|done|to go)
  how <plan> coming
loose: |
  (show|check|what is|see) <plan>
