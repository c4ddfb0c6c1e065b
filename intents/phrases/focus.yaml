needs: [agent]
examples:
  - talk to Betty
  - focus on Alex
classes:
  talk: talk | speak | chat | talking | speaking | dictate | dictating
  everything: >-
    everything | (all [of] my | all | my) messages | (what | whatever | everything | anything) i (say | type | send) |
    [all] [my] (further | future | subsequent | following | next) messages | all of this | my (voice notes | words) |
    all my voice notes | anything else
also: >-
  from (now | here) on [out] | from here | directly | direct | only | for a (while | bit) | going forward | let me | i
  am | i will be | mode | straight | back | start | next | <everything> | conversation | going to
say: |
  <talk> (to|with) {agent}
  (focus|concentrate|lock (on|onto|in)|zoom in|tune in|stick with|stay (on|with)) {agent}
  (switch|change|move|set|flip|go|jump) (to|focus) {agent}
  (connect|put|patch|hook|switch) me (to|with|through|on) {agent}
  (send|route|forward|pass|point) <everything> (to|at) {agent}
  <everything> (goes|go|is|should go|are) (to|for) {agent}
  (open|start) (chat|line|channel|conversation) (to|with) {agent}
  (put|get) {agent} on the (line|phone)
  make {agent} (focus|active)
  (address|deal with|work with) {agent} (directly|from now on|only)
  (keep|leave) me (on|with) {agent}
  (hand|transfer|pass|take) me (to|over to) {agent}
  (have|want|like) (a word|a chat|a conversation) with {agent}
  (direct|open) line (to|with) {agent}
  (just|only) {agent} from (here|now) on
  (pin|default to) {agent}
  make {agent} (my default agent|the default agent|the current agent)
  i (talk|speak) (to|with) {agent}
loose: |
  work with {agent}
bare: |
  focus
  (get|give) me {agent}
idiom: |
  make {agent} (the|my) default
  (send|route|direct|forward|pass|point) <everything> (to|at) {agent}
