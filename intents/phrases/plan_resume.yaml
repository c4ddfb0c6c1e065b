takes: [project, host]
examples:
  - resume the zephyr plan
  - carry on with the plan
also: >-
  paused | running | back | up | where (it | we | you) (left off | stopped | paused | was | were) | from | work |
  working | execution | executing | going | tasks | that (i | we) paused | can | may
say: |
  (resume|unpause|continue|(carry|go|get|press|crack|move) on|proceed|restart|unfreeze|keep (going|running|on)|pick [back] up|get back to|unsuspend|reactivate|unhold|(hit|press) play) <plan>
  (pick|start|get|set|put|kick|bring|turn|fire) <plan> (back|again)
  pick <plan> up
  take <plan> off (hold|pause|ice)
  (let|keep) <plan> (continue|carry on|run|go on|proceed|resume|going|roll|keep going)
  <plan> [can|may|should] (resume|continue|carry on|go on|proceed|unpause)
  (get|set|put) <plan> (going|moving|running|rolling|started|underway) again
  (thaw|unpark|unshelve|back to|revive) <plan>
loose: |
  (unpause|unfreeze) {project}
bare: |
  unpause
