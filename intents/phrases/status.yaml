mood: question
takes: [agent, host]
examples:
  - status
  - what's going on
  - how is Alex doing
  - who needs me
classes:
  state: >-
    doing | up to | working [on] | busy [with] | idle | stuck | blocked | waiting | done | finished | running | alive
    | active | getting (on | along) | going | coming along | holding up | progressing | faring | free | at it | ready
    | around | awake | online | live | making (progress | headway) | still (there | on) | finish | hung | frozen |
    ticking (along | over) | chugging [along] | plugging away | cracking on | grinding | tracking | making out |
    keeping | coping | managing | slacking | asleep | sleeping | thinking | cooking | wrapped up | occupied | on about
  me: >-
    me | my (attention | input | help | approval | answer | ok) | anything | something | attention | input | approval
    | help
also: >-
  <anyone> | <state> | <me> | away | along | ok | okay | well | overview | update | check | each | every | agents |
  work | task | job | progress | system | coordinator | everything | long | hard | people | guys | front | end |
  around | state | <locally> | <this_machine>
say: |
  (coordinator|full|detailed) report
  (status|sitrep|statuses|sit rep|roll call|state of (play|things)|lay of the land)
  what (going on|happening|cooking)
  (how|what) {agent} <state>
  (is|has|did) {agent} <state>
  (how|what|is|are|has) <anyone> <state>
  (who|which (agents|agent|ones)|how many agents) <state>
  (who|<anyone>) (needs|need|needing|wants|want|waiting (on|for)) <me>
  (does|is) {agent} (need|want|needing) <me>
  (check [in|up] on|look in on|check in with|(update|news|word|progress|report) (on|from|for|with)|updates (on|from)) {agent}
  (check [in|up] on|look in on|(update|news|progress|report) (on|from)) <anyone>
  (where|how far) {agent} (at|along|got|gotten|up to)
  where (<anyone>|we|things) (at|stand)
  (how is|how about|what about|what is up with|what is with|where is) {agent}
  how (are|is) (things|<anyone>|the work)
  (list|show|which|what|how many) agents
  {agent} (progress|state)
  (is|are) (coordinator|system) (up|on|running|active|down|stopped|alive)
  (anything|something|what) (need|needs|needing|waiting (on|for)|blocked on|requires) (me|my (attention|input|approval))
  (anything|what) (is running|running|pending|in progress|stuck|blocked)
  am i (needed|blocking|holding up)
  {agent} <state> (or what|or not|yet)
  (overview|rundown|summary|report|state) [of] (agents|crew|team|everyone)
  how things stand
  (update|brief) me (on|about) {agent}
  (who|<anyone>) (after|looking for|asking for) me
  (what|how) <anyone> (on|at)
  <anyone> <state> (ok|okay|alright|all right|fine|well)
  tell me about {agent}
  what (did|have) i (ask|asked|tell|told|give|given) {agent} [to do]
  what {agent} (task|job|assignment)
  what {agent} (asking|waiting) (for|on|about)
  (is|are) (everything|things|all) (ok|okay|alright|all right|fine|good|well|(running|going) [smoothly|ok|well|fine])
  (do|does) you need (anything|me|something)
  (any|what|list|show) (blockers|(pending|open|outstanding|waiting) (requests|approvals|permissions|questions|prompts)|approvals)
  (any|anything) (requests|approvals|permissions|questions) (pending|waiting|for me)
  why is {agent}
  what taking {agent}
  anything (i (should|need to) (look at|deal with|handle|see to|answer)|on fire|urgent|broken|for me)
  do i need to (do|look at|answer|approve) anything
  what (in flight|on my plate|outstanding|pending)
  how (it goes|is it going) with <anyone>
  who (on|doing) what
  how (everything|it all) (looking|going)
  <anyone> need (a hand|help|unblocking)
  (is|are) <anyone> (ok|okay|alright|all right|fine|good)
  remind me what {agent} (on|doing|working on)
  who (hit|at|reached|stopped by) limit
  who is {host}
  (what|who) (do|am) i (trust|trusting) => trusted
  (what|who|anything|anyone) is trusted => trusted
  is {agent} trusted => trusted
  (list|show|which|what|any) trusts => trusted
  what (is|are you) (allowed|allowing) (without asking|automatically|unasked) => trusted
loose: |
  (is|how) {agent}
  check {agent}
  {agent} (still|done yet|finished yet)
bare: |
  (what is up|sup|how is it going|how are we (doing|looking)|overview|progress [report|update|check]|agents|where are we|(give me|i need) an (overview|update)|what is the (situation|state))
  (anyone|anybody) [still] (stuck|blocked|waiting|idle|done|busy|free|working|finished|running)
  {agent} (stuck|busy|idle|blocked)
  (what is the latest|[a] quick update|where are we at|how are things looking)
queried: |
  {agent} <state>
  <anyone> <state>
  {agent} (ok|okay|alright|good|there|dead)
  {agent} (need|needs|want|wants) <me>
idiom: |
  {agent} (status|sitrep)
  {agent} update
  (see|check|find out) (if|whether) {agent} (is|has) <state>
