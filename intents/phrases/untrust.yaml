takes: [agent]
examples:
  - stop trusting Cleo
  - ask me about npm test again
classes:
  end: >-
    revoke | remove | end | cancel | withdraw | take (back | away) | drop | clear | reset | stop | turn off | switch off |
    disable | no more | undo | pull | lift | enough
  trust: >-
    trust | trusting | auto (approve | approval | approvals | approving | allow | allowing) | always allow [rule | rules] |
    free (rein | reign | pass) | carte blanche | blanket (approval | permission) | (allowing | approving) (everything | automatically)
  ask: (start | go back to | resume | back to) (asking | checking with | prompting) [me]
also: >-
  anymore | any more | again | everything | everyone | anyone | <request_noun> | permission | every | each | i | gave |
  first | things | commands | period | rule | rules | about | automatically | before | does | anything
say: |
  (untrust|distrust)
  <end> <trust>
  (do not|no longer) trust {agent}
  (do not|no longer) (auto|always|automatically) (approve|allow)
  <trust> (off|is over|over)
  take <trust> (back|away)
  <ask>
  ask me (about|before|for) {agent} again
  ask me (again|first) (about|before|for) {agent}
  (make|have) {agent} ask (again|first|for permission|permission)
  {agent} (has to|must|should|needs to) ask (again|first|for permission|permission)
  ask [me] (for|about) (permission|permissions|approval|everything) again
  stop letting {agent} (do|run) (whatever|anything)
  no more (automatic|auto) approvals
loose: |
  <end> <trust> (for|on|about) {text}
  <ask> [again] (about|before|for) {text}
  ask me [again] (about|before) {text}
  (stop|quit) [always|auto|automatically] (allowing|approving) {text}
