needs: [role, text]
takes: [project, host]
examples:
  - have a GLM reviewer check the auth module in zephyr
  - get a researcher to compare job queues
classes:
  engage: >-
    have | get | ask | tell | need | want | send [in | out] | put | assign | use | dispatch | let | <launch> | like |
    hire | task | give | set | new | queue [up] | call in | bring in | can | could | grab | throw | find | would like
    | should like | instruct | direct | commission | engage | arrange for | enlist | employ | sic | point | stick |
    summon | loop in | hand this to | delegate to
  join: >-
    to | [and] (have | get | ask | tell | let) (it | him | her | them) [to] | (that | who) (can | will) | should |
    with | this (task | job) | the following [task] | a (task | job) [to]
  mate: teammate | team mate | glm [teammate]
also: >-
  <glm> | teammate | team mate | new | another | going | working | task | job | me | i (want | need | would like) a
  [second]
say: |
  <engage> {role} [{project}] <join> {text}
  <engage> {role} [{project}] {task}
  <engage> {role} [{project}] {after_pause}
  <engage> {role} {project}
  <engage> glm {role}
  <mate> {role} [{project}] [<join>] {text}
  <mate> {role}
  <engage> glm {role} [{project}] <join> {text}
  <engage> glm {role} [{project}] {text}
  {role} [{project}] {after_colon}
  {role} {project} <join> {text}
  {project} <engage> {role} [<join>] {text}
  (task|job|this|one) (for|to) {role} [{project}] {after_pause}
  <engage> (teammate|team mate)
  (opinion|look|input|help|review) from {role} [{project}] (on|about|with|at|of) {text}
loose: |
  <engage> {role} [{project}] {text}
  <engage> <mate> [{project}] [to] {task}
  {role} [{project}] {after_pause}
  {role} {project} {task}
  <engage> {role}
  {role} (should|needs to|can) {task}
hint: |
  glm {role} {project} [<join>] {text}
  {role} [{project}] to {task}
