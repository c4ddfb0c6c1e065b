needs: [agent]
examples:
  - interrupt Alex
  - stop Betty
classes:
  escape: escape [key] | esc | (control | ctrl) c | interrupt | brakes | brake | pause
  turn: turn | task | run | work | response | step | action | operation | job
also: >-
  mid | midway | in (his | her | its) tracks | right there | <turn> | what | is doing | whatever | doing | working |
  for a (sec | second | moment | minute | bit) | where | is | he | she | (do not | without) (kill | killing | end |
  ending | close | closing) | keep | alive | running | open | around | short | middle
say: |
  (interrupt|<halt>|cut off|break in on|hold up|abort|cancel|escape|esc|break into|butt in on) {agent}
  (hit|press|send|tap|push|slam|pump|put) <escape> {agent}
  (send|give) {agent} <escape>
  cut {agent} (off|short)
  (rein|reel) {agent} in
  put {agent} on (hold|pause)
  (kill|end|break) {agent} (turn|task|job|current <turn>)
  (cancel|abort|stop|end) <turn> & {agent}
  interrupt
  (interrupt|<halt>|cut off) {all}
  (hit|press|send) <escape> {all}
  ((control|ctrl) c|cut in on|break in) {agent}
  (break|snap|knock|pull) {agent} out of (it|that|his loop|her loop|the loop)
  call {agent} off
  (time out|timeout) (for|on) {agent}
  (break|cut|kill) <turn> of {agent}
  (jump|step|cut|butt) in and stop {agent}
  interrupt (somebody|someone)
  break off {agent}
bare: |
  (hit|press) (escape|esc)
idiom: |
  (make|have|get|want|need) {agent} [to] (stop|halt|pause)
  {agent} (stop|halt|stop (it|that|there|right there|working|what you are doing)|hold (on|it|up)|pause|freeze|abort)
  {all} (stop|halt|pause|freeze)
  {agent} (needs to|should|has to|must) stop
  (make|have|get) {agent} [to] (hold on|hold up|hold it|freeze)
hint: |
  (escape|esc|brakes) & {agent}
