needs: [agent]
examples:
  - kill Betty
  - shut down the zephyr agent
  - kill all agents
classes:
  away: >-
    down | off | out | packing | home | away | to bed | out of (his | her | its | their) misery | offline | to sleep |
    loose | out of here | on (his | her | its) way | to rest
  finished: (i am | we are) [all] (done | finished | through) with | (i | we) (do not | no longer) need
also: >-
  for good | permanently | entirely | altogether | off | down | out | process | instance | pane | tmux | terminal |
  window | running | dead | of the agents | anymore | any more | for (today | the day | the night | tonight) | (he |
  she | it) is [all] (done | finished) | exit | slash exit | 's session
say: |
  <end> {agent}
  <end> {all}
  (shut|close|take|power|spin|tear|wind|switch|turn|finish|kill|send|put|log|sign|kick|boot|cut) {agent} <away>
  (shut|close|take|power|spin|tear|wind|finish|kill|send) {all} <away>
  <end> (agent|session|an agent)
  (pull the plug on|say goodbye to|put an end to|turn off|switch off|log out|log off|wrap up) {agent}
  (stop|halt) {agent} (for good|permanently|and (close|end|exit))
  send [slash] exit to {agent}
  <end> <some_of> (agents|them)
  ditch {agent}
  (want|need|would like|should like) {agent} (gone|dead|killed|terminated|shut down|closed|ended)
  bring {agent} to (an end|a close)
  relieve {agent} of (duty|duties|his duties|her duties)
  (conclude|wind up|finish) {agent} session
  get {agent} out of here
  (give|show) {agent} (the boot|the door|the sack|the axe|the chop)
  pull {agent} plug
  finish (session|agent) {agent}
  (kill|terminate) the other (one|agent)
loose: |
  let {agent} go
  {agent} (can|should|needs to|has to) (go|exit|die|quit|be (killed|terminated|shut down|closed|ended))
  (wrap|pack) {agent} up
  (drop|remove|delete|scrap|release|bye|goodbye) {agent}
  (remove|delete) {all}
guess: |
  <finished> {agent}
  (lose|disconnect|clean up|lights out for|time is up for) {agent}
  {agent} ['s services] (is|are) (no longer|not) (needed|required)
bare: |
  kill|terminate
idiom: |
  (have|get) {agent} (killed|terminated|shut down|closed|ended)
  (have|make|get|let) {agent} [to] (exit|quit|log off|shut down|sign off)
