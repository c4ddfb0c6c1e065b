needs: [agent, text]
takes: [mode]
examples:
  - put Betty in plan mode
  - switch Cleo to accept edits
classes:
  switch: >-
    switch | change | swap | move | put | set | flip | shift | run | take | turn | give | get | want | throw | pop | stick
    | toggle | drop | return | place | keep | kick | make | bump
  choose: switch | change | set | flip | run | give | get | want | put | keep | make
  leave: >-
    turn off | switch off | shut off | disable | deactivate | exit | end | quit | stop | pause | cancel | kill |
    undo | drop | ditch | scrap | lose | remove | revoke | withdraw | take away | get rid of | no more | enough
  enable: turn on | switch on | enable | use | activate | set | enter | start
also: mode | permission | permissions | over | back | instead | use | using | run | running | onto | be | go
say: |
  <switch> {agent} (in|into|to|on|onto|mode) {mode}
  <switch> {all} (in|into|to) {mode}
  <enable> {mode} (for|on|in|with) {agent}
  (turn|switch) {mode} on {agent}
  (<choose>|<enable>) {mode} (for|on) {agent}
  <switch> (mode|permissions) {agent} {mode}
  {agent} (mode|permissions|should (be in|use|be on|go to|go into)|needs|to|into|in) {mode}
  {mode} (for|on) {agent}
  mode {agent} {mode}
  (change|switch|set) {agent} (mode|permission mode)
  (change|switch|set) (mode|permission mode) (of|for|on) {agent}
  <switch> (into|to) {mode} for {agent}
  leave {agent} (in|on) {mode}
  leave {mode} on [for] {agent}
  leave {mode} for {agent} => default mode
  (take|get|pull|switch|move|bring|kick|drop|want) {agent} (out of|off) {mode} => default mode
  (drop|remove) {agent} from {mode} => default mode
  <leave> {mode} (for|on|from) {agent} => default mode
  <leave> {agent} 's {mode} => default mode
  take {mode} (off|away from|from) {agent} => default mode
  {mode} off (for|on) {agent} => default mode
  (turn|switch) {mode} off (for|on) {agent} => default mode
  no {mode} (for|on) {agent} => default mode
loose: |
  (switch|change) (to|into) {mode}
guess: |
  {agent} (out of|off) {mode} => default mode
idiom: |
  (let|have|make|get) {agent} [to] (use|run in|work in|go into|go|enter|(switch|go [back]) to) {mode}
  (let|have|make) {agent} {mode}
  give {agent} {mode}
  {agent} {mode}
hint: |
  {agent} & {mode} & mode
