needs: [agent]
finds: ended
examples:
  - bring Dexter back
  - resume Dexter
classes:
  revive: >-
    resume | revive | reopen | restore | resurrect | (bring | get | call) back | restart | relaunch | reactivate |
    respawn | wake [up] | recall | unkill | reload | reinstate | recover | reanimate | reawaken | rehire | undelete
also: >-
  conversation | chat | old | previous | last | ended | from the dead | to life | where (he | she | it | we | they |
  i) (left off | stopped | was) | up | online | back | work | earlier | thread | history | open | convo | can | could
say: |
  <revive> {agent}
  <revive> {all}
  (bring|get|call|wake) {all} (back|up)
  (bring|get|want|need|call|have|put|start|spin|fire|pick|boot|open|pull|like|give me) {agent} (back|again)
  (wake|raise) {agent} (up|from the dead)
  (continue|pick up|open|carry on|back to) {agent} (conversation|chat|old session|where|left off)
  (pick up|continue|carry on) where {agent} left off
  (get|have) {agent} (going|running|up) again
  {agent} (come|be brought) back
  undo (killing|the kill of|ending) {agent}
  (fire|spin|start|boot) up {agent}
  (fire|spin|start|boot) {agent} up
  return {agent} to (duty|work|life|service)
  (load|open again|open up) {agent} (conversation|chat)
  open again (conversation|chat|session) {agent}
  <revive> (agent|one) (i [just] (killed|closed|ended))
  (resume|revive|reopen|resurrect|bring back) (agent|an agent)
loose: |
  (start|continue [with]) {agent}
bare: |
  resume
hint: |
  {agent} (back from the dead|back to life|back online|back in action)
