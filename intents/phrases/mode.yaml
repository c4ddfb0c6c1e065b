needs: [agent, text]
takes: [mode]
examples:
  - put Betty in plan mode
  - switch Cleo to accept edits
classes:
  switch: >-
    switch | change | swap | move | put | set | flip | shift | run | take | turn | give | get | want | throw | pop | stick
    | toggle | drop | return | place | keep | kick | make | bump
  enable: turn on | switch on | enable | use | activate | set | enter | start
also: mode | permission | permissions | over | back | instead | use | using | run | running | onto | be | go
say: |
  <switch> {agent} (in|into|to|on|onto|mode) {mode}
  <switch> {all} (in|into|to) {mode}
  <enable> {mode} (for|on|in|with) {agent}
  (turn|switch) {mode} on {agent}
  (<switch>|<enable>) {mode} (for|on) {agent}
  <switch> (mode|permissions) {agent} {mode}
  {agent} (mode|permissions|should (be in|use|be on|go to|go into)|needs|to|into|in) {mode}
  {mode} (for|on) {agent}
  mode {agent} {mode}
  (change|switch|set) {agent} (mode|permission mode)
  (change|switch|set) (mode|permission mode) (of|for|on) {agent}
  (take|get|pull|switch|move|bring) {agent} (out of|off) {mode} => default mode
  (turn off|switch off|disable|exit|leave|end) {mode} (for|on) {agent} => default mode
  (turn|switch) {mode} off (for|on) {agent} => default mode
loose: |
  (switch|change) (to|into) {mode}
idiom: |
  (let|have|make|get) {agent} [to] (use|run in|work in|go into|go|enter|(switch|go [back]) to) {mode}
  (let|have|make) {agent} {mode}
  give {agent} {mode}
  {agent} {mode}
hint: |
  {agent} & {mode} & mode
