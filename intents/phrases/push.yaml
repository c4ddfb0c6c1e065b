needs: [agent]
takes: [project, host]
or: project
finds: any
default: last agent
examples:
  - push Betty's branch
  - push the zephyr plan
also: <their_work> | <remote> | out | up | to | from | of
say: |
  (push|git push|publish) {agent}
  (push|git push|publish) {project}
  (push|publish) (<work>|it|that|this|plan)
  (push|send|upload|put|get|sync|ship) (to|on|onto|up to|with) <remote>
  (send|upload|put|get) {agent} branch up
  push [it|that|this] (to|into|onto) <base_branch>
  push <base_branch> (in|of|for) {project} => base
  (get|want|need) <work> (pushed|published)
  (make|do) push {agent}
  {agent} <work> needs (pushing|to be pushed)
  (want|need) {agent} <work> on <remote>
bare: |
  [git] push
  [git] push [origin] <base_branch> [to <remote>] => base
