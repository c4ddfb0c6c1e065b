needs: [agent]
takes: [project, host]
or: project
finds: any
default: last agent
examples:
  - open a PR with Betty's work
  - make a pull request for the zephyr plan
classes:
  open: >-
    open [up] | create | make | raise | submit | file | put (up | in) | send [out | up] | start | do | cut | throw up |
    set up | prepare | need | want | get | new | spin up | whip up | draft | fire off
also: <their_work> | <remote> | (against | to | into) <base_branch> | out of | for review | opened | open | raised | ready | going | up | from | with | of
say: |
  <open> <pr>
  <open> <pr> (with|from|of|out of) {agent}
  (turn|make|put|send|submit|wrap|package) (<work>|it|that) (into|as|in) <pr>
  (put|send|submit) (<work>|it|that) (up for review|for review)
  <pr> {agent} <work>
  pr {project} <plan>
  (get|want|need) <pr> (going|opened|raised|up)
loose: |
  <pr> (for|from|with) {agent}
  <pr> (for|from|with) {project}
bare: |
  <pr> (it|that)
  pr {agent}
