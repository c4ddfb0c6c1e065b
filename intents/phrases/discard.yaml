needs: [agent]
takes: [project, host]
or: project
finds: any
default: last agent
examples:
  - throw away everything Oscar did
  - discard Betty's branch
classes:
  discard: >-
    discard | (throw | toss | chuck) (away | out) | scrap | ditch | bin | trash | drop | delete | dump | abandon | nuke |
    junk | get rid of | remove | toss | chuck | blow away | wipe [out] | destroy | erase | torch | burn | yeet | eliminate
  all_of_it: work | branch | worktree | work tree | changes | stuff | code | attempt | experiment | edits
also: <their_work> | <all_of_it> | entirely | altogether | for good | ever | lot | of | in the (bin | trash)
say: |
  <discard> {agent} <all_of_it>
  <discard> <all_of_it> {agent}
  <discard> (everything|all|what|whatever) {agent} (did|has done|done|made|wrote|built|changed|has)
  <discard> everything (from|of|by) {agent}
  (throw|toss|chuck) {agent} <all_of_it> (away|out|in the (bin|trash))
  (throw|toss|chuck) (everything|all|what) {agent} (away|out)
  discard {agent}
  <discard> {project} <plan> <all_of_it>
  <discard> <all_of_it> {project} <plan>
  discard (<all_of_it>|everything)
loose: |
  <discard> (worktree|work tree|branch)
