needs: [project]
takes: [text, kind, host]
examples:
  - start an agent for zephyr
  - start an agent for billing api and have it fix the login test
  - spin up a new agent on zephyr in its own worktree
classes:
  begin: >-
    <launch> | new | another | fresh | put | get | need | want | give me | assign | throw | stick | send | have | like
    | one more | spare | extra | drop | point | would like | should like | could use | arrange | commission | engage |
    hire | allocate | attach a new | bring in | call in | queue up | hook me up with | sic | chuck | bung | pop | plop
    | slap | sort me out with | set me up with | fix me up with | time for
  worker: >-
    <agent_noun> | someone | somebody | (another | new | second | third | fresh | extra) one | one more | one up |
    pair of hands
  join: >-
    [and | then | and then] (have | get | make | let | ask | tell) (it | him | her | them) [to] | to | (that | which |
    who) (will | can | should) | so it can | it should | [and] (with | give it) [the | this | a] [first] (prompt |
    task | job | instruction | instructions) [to | of] | [first] (prompt | task) [is] | and (say | send it) | telling
    it to | asking it to | [and] (with | give it) [the | these | this] following [prompt | task | instruction |
    instructions] | [and | then] (instruct | direct | set) (it | him | her | them) [to] | whose (job | task) is to |
    and (he | she | it) (must | should | has to) | tasked with | in order to | with orders to | (its | the) [first] (job | task) is [to]
also: >-
  <glm> | <worktree> | new | another | fresh | second | third | extra | more | brand new | additional | separate |
  going | running | started | working | up | using | via | use | [to] work | called | named | set up | spun up |
  pointed | backed | powered | coding | code | with | ready | off | assigned | dedicated | run (it | him | her) |
  <count> | so (start | create | spawn | launch | make) one | one up | online | <locally> | <this_machine>
say: |
  <begin> <worker>
  <begin> <worker> <join> {text}
  <begin> <worker> {project} {after_colon}
  <begin> {project} <agent_noun>
  <begin> {project} <agent_noun> <join> {text}
  <agent_noun> (for|on|in) {project} <join> {text}
  {project} (needs|could use|wants) <worker>
  (spawn|spin up|fire up|launch|create|open [up]) {project}
  (start|begin|get) (working|work) (on|in) {project}
  (fire|spin|start|boot|set) one up {project}
  (another one|one more|one) (for|on|in) {project} <join> {text}
  (time|about time) (we|i) (had|got|put) <worker>
  {project} (set|spin|start|fire) one up
  (<launch>|put|get|need|want) (one|1) (on|for|in) {project}
  (<launch>|put|get) one (on|for|in) {project} <join> {text}
  {project} (could do with|should (have|get)|deserves) <worker>
  give {project} (a|an|another|a new|its own) <agent_noun>
  (staff [up]|get me set up (in|on)) {project}
  (spin|fire|start|set|boot) something up {project}
  bring <agent_noun> (online|up)
  (can|could) {project} (get|have) <worker>
  (i need|i want) is <worker> {project}
  (set|spin|fire|start|boot) <worker> up <join> {text}
  (for|on|in) {project} (i need|i want) <worker>
  (start|spin up|fire up|launch|open|new|create) and (agent|session) {project}
loose: |
  <begin> <worker> {project} [<worktree>] [<glm>] [and] {task}
  <begin> <worker> {project} {after_pause}
  <begin> <worker> {project} for {task}
  {project} & <begin> <worker>
  {project} <begin> <agent_noun> {after_pause}
  (have|get|ask|tell|let) (someone|somebody|an agent|a new agent|codex|gemini) [{project}] [to] {task}
  (start [up]|new|boot [up]) {project}
  <agent_noun> (for|on|in) {project}
  <begin> <worker> {project} (that|which|who|with|and|it (needs|has) to) {text}
topic: |
  (in|for|on|over in) {project} [<project_noun>] {after_pause}
  (in|for|on|over in) {project} [<project_noun>] {task}
  {project} [<project_noun>] {after_colon}
bare: |
  create|spawn
hint: |
  (a|an|new|another|fresh) (agent|claude) {project}
  (a|an|new|another|fresh) (agent|claude) {project} <join> {text}
  <begin> <worker> {project} {text}
