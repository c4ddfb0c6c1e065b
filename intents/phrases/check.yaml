needs: [agent]
takes: [project, host]
or: project
finds: any
default: last agent
examples:
  - run the tests in zephyr
  - run the check on Betty's work
classes:
  run: run | rerun | kick off | start | execute | launch | fire off | do | trigger | try
  tests: tests | test | test suite | suite | check | checks | unit tests | check command | specs | testsuite
also: <their_work> | against | project | full | whole | locally | still | again
say: |
  <run> <tests>
  (test|verify|validate) {agent} <work>
  (see|check|find out) (if|whether|that) <tests> (pass|passes|are passing|still pass|are green)
  (see|check|find out) (if|whether|that) <work> (passes|builds|pass) [<tests>]
  (do|does) <tests> (pass|still pass)
  (do|does) {agent} <work> (pass|build) [<tests>]
  (put|run) <work> through <tests>
loose: |
  <tests> (for|on|in) {project}
  (tests|checks) (for|on) {agent}
  check {agent} (work|branch)
bare: |
  (test|check) {project}
  test {agent}
