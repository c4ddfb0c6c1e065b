needs: [project]
takes: [kind, host]
examples:
  - run the plan for zephyr
  - execute the billing api plan
classes:
  run: >-
    run | execute | start | launch | kick off | begin | carry out | (work | go | run) through | fire (off | up) |
    implement | (get (going | started | cracking) | go ahead | start work | start working | get to work) (on | with) |
    do | trigger | start (running | executing) | spin up | follow | set off | initiate | action | rerun | roll out |
    tackle | play | enact | activate | make a start on | get on to | crack into | deploy
also: file | tasks | md | off | through | from the (top | start | beginning) | existing | <locally> | <this_machine>
say: |
  <run> <plan>
  (get|set|put|kick|fire) <plan> (going|running|rolling|started|moving|underway|off|in motion|into (action|motion))
  {project} & <run> <plan>
  plan run
  (work|go|run) through tasks {project}
  {project} <plan> (go|run|start)
  put <plan> into (effect|practice|play)
