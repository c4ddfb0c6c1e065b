needs: [agent]
takes: [project, host]
or: project
finds: any
default: last agent
examples:
  - merge Betty's work
  - merge the zephyr plan
also: <their_work> | <base_branch> | <pr> | back | onto | down | into | to | from | of
say: |
  (merge|land|git merge|integrate) {agent}
  (merge|land|git merge|integrate) {project}
  (merge|land) (<work>|it|that|this|plan|<pr>)
  (merge|land|put|get|bring|fold|pull|move|ship|roll) (into|to|on|onto|in) <base_branch>
  (get|want|need) <work> (merged|landed)
  (fold|bring|pull) {agent} <work> in
  (make|do) merge {agent}
  {agent} <work> needs (merging|to be merged)
guess: |
  ship {agent} <work>
  {agent} <work> (is good to|can) (merge|land|go in|be merged)
bare: |
  merge
