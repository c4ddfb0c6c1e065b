mood: question
needs: [agent]
takes: [file]
or: project
finds: any
examples:
  - what has Betty changed
  - show me Alex's diff
classes:
  changes: >-
    diff | diffs | changes | edits | modifications | patch | delta | git (diff | status) | diffstat | changeset |
    (changed | modified | edited | touched) files
  changed: >-
    changed | change | modified | modify | edited | edit | touched | touch | altered | changing | editing | modifying
    | touching | different | uncommitted | (messed | fiddled | tinkered | messing) with | deleted | removed |
    refactored | rewrote
also: >-
  <changes> | <changed> | files | file | code | work tree | worktree | working (tree | copy | directory) | tree | made
  | make | making | git | branch | lines | pending | unstaged | local | recent | recently | done | summary | summarize
  | summarise | review | until now | since | last commit
say: |
  <changes> & {agent}
  (<changes>|<changed>) & {project} <plan>
  (<changes>|<changed>) & <plan> (for|in|of|on) {project}
  what {agent} (do|did|done) (to|in|with) {file}
  (what|which|anything|has|did|files|how much) & <changed> & {agent}
  what {agent} (done to|did to|do to|written|done in) (code|files|repo|codebase)
  (what|show|see|check) {agent} (worktree|work tree|working tree)
  what has {agent} done
  (code|files|stuff) {agent} (wrote|has written|added)
  what {agent} (wrote|added|committed) (so far|to the code|in the code)
  (review|look over|go through|inspect) {agent} 's (work|code)
  what (did|has) {agent} (add|added|commit|committed)
  <changes> (of|to|in|for) {file}
bare: |
  ([show [me]] [the] [git] diff)
idiom: |
  {agent} diff
loose: |
  what (did|has) {agent} (do|written|built|made)
