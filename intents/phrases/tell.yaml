gaps: none
needs: [agent, text]
examples:
  - tell Alex to run the tests
  - Betty, rebase on main
  - ask Cleo why the build fails
classes:
  address: >-
    tell | ask | message | msg | instruct | remind | ping | text | dm | inform | notify | order | prompt | nudge |
    warn | urge | direct | brief | alert | command | poke | ask that | holler at | hit up | dm | email | caution |
    encourage | prod
  convey: say | send | pass [on | along] | forward | relay | write | type | reply | respond | mention | shoot
  note: >-
    message | note | prompt | this | the following | instruction | task | word | line | reply | answer | text |
    instructions | msg
  saying: >-
    to | that | saying | to say | that says | telling (him | her | it) [to | that] | asking (him | her | it) [to] |
    and (tell | ask) (him | her | it) [to | that] | and say | with | this | the following | from me [that | to]
say: |
  <address> {agent} [<saying>] {text}
  <address> {agent}
  let {agent} know [that] {text}
  let {agent} know
  (<convey>|give|leave|drop) <note> (to|for) {agent} [<saying>] {text}
  (<convey>|give|leave|drop) <note> (on to|along to|to|for) {agent}
  (<convey>|give|leave|drop|hand) {agent} <note> [<saying>] {text}
  (<convey>|give|leave|drop) {agent} <note>
  (say|reply|respond|write|relay|forward|pass [it|this] (on|along)) to {agent} [<saying>] {text}
  (get|want|need|would like) {agent} to {text}
  (<note>|send|question) (for|to) {agent} {after_pause}
  (send|answer|to|for) {agent} {after_colon}
  (have|make) {agent} {task}
  (can|could) {agent} {task}
  (ask|request) that {agent} {text}
  (see|make sure|ensure) [that] {agent} knows [that] {text}
  (mention|explain|suggest|point out|convey) to {agent} [<saying>] {text}
  (check with|find out from) {agent} {text}
  <address> {agent} (to|that)
  <address> {agent} and {agent} [<saying>] {text}
  <address> {all} [<saying>] {text}
  let {all} know [that] {text}
  (<convey>|broadcast|announce) [<note>] to {all} [<saying>] {text}
  (broadcast|announce) {all} {text}
  (get|want|need|would like) {all} to {text}
  (have|make) {all} {task}
  (<note>|send) (for|to) {all} {after_pause}
  (hey|hi|yo|oi|hello) {agent} {text}
  (want|need) that {agent} {text}
  task {agent} with {text}
  (put|set) {agent} to work on {text}
  (get|have) {agent} (working|started|going) on {text}
  <address> {agent} <no_text>
  (say|write|reply) to {agent}
loose: |
  {agent} {after_pause}
  {agent} {task}
  {all} {after_pause}
  {all} {task}
  answer {agent} [with] {text}
  {agent} (should|needs to|must|has to) {task}
  (have|send) {agent} {text}
  (set|sic) {agent} on {text}
  at {agent} {after_pause}
hint: |
  {agent} to {task}
