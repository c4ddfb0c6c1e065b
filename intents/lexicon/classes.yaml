# Word classes that phrase files share, written there as <name>.

show: >-
  show [me | us] | display | (give | get | send | fetch | bring) (me | us) | check [on | out] | see | view | (pull |
  bring) up | let me (see | have) | list | print | [(take | have) a] (look | peek | glance) [at] | grab | get | send
  [over] | give | share | fetch | open | find out | pull
agent_noun: >-
  agent | agents | claude [code] [agent | session | instance] | session | instance | worker | helper | bot | assistant
  | cc | codex | gemini
system: >-
  coordinator | system | everything | crewcall | crew call | orchestrator | (whole | entire) (thing | show | operation
  | setup | shebang | stack) | coordination | whole (system | damn thing | rig | works) | all systems
plan: plan | plan (file | run | execution) | plans | roadmap | task list
launch: >-
  start [up] | create | spawn | launch | (spin | fire | boot | set | bring | stand | open | whip | crank | start) up |
  kick off | open | make | add | boot | run | begin | deploy | spin | spinup | setup | initialize | initialise | init
  | provision | (crack | pop) open | get going | rustle up | knock up | spool up | rev up | cook up | conjure up |
  summon | instantiate | hatch | onboard | recruit | enlist | bring online | roll out | load up | ramp up
end: >-
  kill [off] | terminate | end | (shut | close | take | spin | power | tear | wind) down | shutdown | shut off | close
  [out] | exit [out of] | quit | retire | dismiss | get rid of | fire | nuke | destroy | axe | sack | finish off |
  dispose of | decommission | murder | zap | take out | despawn | get (shot | shut) of | bin [off] | eliminate | boot
  out | kick out | lay off | do away with | put down | wind up | close off | cut loose | unplug | put to (sleep | bed)
  | take offline | discharge | evict | whack | slay | yeet
halt: stop | halt | pause | hold | freeze | suspend
cancel: >-
  cancel | abort | scrap | kill | terminate | abandon | call off | ditch | drop | axe | end | nuke | bin | junk |
  scratch | get rid of | pull the plug on | trash | discard | tear up | rip up | chuck | shred | torch | do away with
pings: >-
  notifications | notification | pings | ping | alerts | notifs | messages | notices | nudges | pinging [me] |
  notifying [me] | messaging [me] | buzzing [me] | bugging me | bothering me | alerting [me] | interruptions | noise |
  pestering me | disturbing me | nagging [me] | texting me | spamming me | interrupting me | sound | chatter |
  reminders | dings | buzzing | beeping
digest: digest | digests | summary | summaries | recap | recaps | briefing | briefings | roundup | rundown | catch up
request_noun: >-
  request | requests | permission | permissions | prompt | command | edit | edits | change | changes | action | call |
  tool [call | use] | ask | write | access | proposal | operation | approval request | dialog
anyone: >-
  anyone | anybody | someone | somebody | everyone | everybody | agents | [any | each | every] agent | crew | team |
  gang | all of them | they | troops | folks | lads | minions | fleet | squad | workers | claudes | sessions | bots |
  the lot
glm: glm | [z ai] glm [model]
worktree: >-
  [its own | his own | her own | their own | a | a (separate | new | fresh | dedicated | clean) | an isolated | own |
  separate] [git] (worktree | work tree)
day: >-
  monday | tuesday | wednesday | thursday | friday | saturday | sunday | mondays | tuesdays | wednesdays | thursdays |
  fridays | saturdays | sundays | mon | tue | wed | thu | fri | sat | sun
# Verbs that open a piece of work: they mark where a prompt starts when no word joins it.
task: >-
  add | address | adjust | analyse | analyze | apply | audit | benchmark | build | bump | carry on | change | check |
  clean | comment | commit | compare | continue | convert | copy | cover | create | debug | delete | deploy | design |
  dig | disable | do | document | double check | draft | drop | enable | explain | explore | extract | figure | find |
  finish | fix | focus | format | generate | get | go | handle | hold | implement | improve | install | investigate |
  keep | lint | list | look | make | map | merge | migrate | move | open | optimise | optimize | outline | patch |
  pick | plan | polish | port | profile | pull | push | put | read | rebase | rebuild | redo | refactor | release |
  remove | rename | replace | reproduce | rerun | research | resolve | restart | retry | revert | review | rewrite |
  roll | run | scan | search | see | set | ship | simplify | sketch | skip | sort | speed | split | squash | start |
  stash | stop | summarise | summarize | swap | switch | sync | tag | take | test | tidy | trace | try | turn | tweak
  | undo | update | upgrade | use | validate | verify | wait | wire | work | wrap | write | break | bring | cut | give
  | leave | kill | clear | evaluate | assess | inspect | hunt | track | come up | prepare | pin | parse | log | cache | expose | hide | fetch | please | pls | plz | (can
  | could | would | will) you | do not | never | make sure | why | what | how | where | which | i (need | want) | lets
  | (did | have | are | do) you | first (read | check | look | run)
work: >-
  work | changes | change | branch | stuff | code | commits | commit | edits | fix | fixes | patch | worktree | work
  tree | feature | progress | files | diff | things | modifications
# What may be said beside a command about an agent's work.
their_work: >-
  <work> | plan | what | whatever | everything | all | did | done | has | made | wrote | written | built | got | so
  far | latest | last | current | new | finished | changed | been working on | is working on | worked on | he | she |
  git | there is | have | pending | local
base_branch: "[the] (main | master | trunk | base | mainline) [branch]"
remote: "[the] (origin | remote | github | gitlab | upstream | git hub | bitbucket | forge)"
pr: pr | prs | pull request | pull requests | merge request | mr | pull req | pullrequest | p r
answer: >-
  answer | reply | response | output | findings | result | results | report | summary | analysis | conclusion |
  conclusions | message | notes | review | feedback | write up | writeup | explanation | proposal | suggestion |
  suggestions | recommendation | recommendations | diagnosis | research | comments | plan | list | answers
ends: >-
  [is | are | has | have | gets | get | will | will be | has been | be] [all | finally | fully | completely | totally] (done |
  finished | finishes | finish | through | complete | completes | completed | ready | free | idle | (wraps | wrap |
  wrapped | finishes | finished | frees) up | ends | end | ended | over | stops | stopped | replies | answers | responds
  | (comes | gets | reports) back | goes idle | terminates)
as_soon_as: >-
  when | once | after | as soon as | soon as | whenever | the (moment | minute | second | instant) | right (after | when) |
  wait (for | until | till | til) | only (when | after | once) | (every | each) time
