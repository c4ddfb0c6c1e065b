takes: [project, host]
examples:
  - re-evaluate the zephyr plan
  - have the coordinator think again
classes:
  rethink: >-
    reevaluate | evaluate | reassess | rethink | reconsider | revisit | review | reexamine | recheck | replan | assess
    | think (again | over | through | twice) [about] | (take | have) (another | a (second | fresh)) (look | think |
    pass) [at | about] | look again at | go (over | back over) | second guess | sanity check | double check |
    reanalyze | reanalyse | reevaluation | evaluation | reassessment | reprioritize | refresh | revise | eval | rework
    | (have | do) a (rethink | review | reevaluation) | have a think about
  coordinator: (have | ask | get | tell | make | let | want | need) [the] coordinator [to] | coordinator [should]
also: >-
  <coordinator> | again | over | once more | next steps | approach | do | run | trigger | force | evaluating | <plan>
  | where | is
say: |
  <rethink> <plan>
  <coordinator> <rethink>
  (reevaluate|reassess|rethink|replan|evaluate|reconsider) {project}
  (think|look|go) <plan> (again|over|through)
  give <plan> (another|second|fresh) (look|think|thought|pass)
  <plan> [needs] (evaluate|reevaluate|rethink|rethinking|reevaluating|evaluation|reevaluation|another look)
  (does|is) <plan> still (make sense|right|valid|good|the right (one|approach)|hold)
  <coordinator> (check|look at|go through) <plan>
  (another go|another pass|second pass) (at|on|over) (evaluating|<plan>)
  (run|do|redo) (evaluation|assessment) again
bare: |
  (reevaluate|reassess|replan|think again|rethink)
hint: |
  (reevaluate|reevaluation|rethink|reassess|second look|another look) & <plan>
