# The word classes that the engine itself looks up, by name.

# Words that mean nothing, wherever they stand.
filler: >-
  please | pls | plz | kindly | thanks | thank you | thx | ty | cheers | ta | thanks a lot | many thanks | ok | okay |
  k | kk | alright | all right | right | so | well | hey | hi | hello | yo | oh | ooh | oi | yeah | yes | yep | yup |
  sure | fine | cool | great | good | nice | perfect | awesome | now | right now | for now | just | quickly | quick |
  real quick | really | actually | basically | honestly | anyway | anyways | also | then | and | plus | too | as well
  | again | first | next | finally | lastly | after that | afterwards | meanwhile | immediately | asap | at once |
  right away | straight away | already | for me | for us | you know | i mean | kind of | sort of | i guess | wait |
  hang on | hold on | whoa | woah | oops | ugh | sorry | no | nope | nah | look | listen | say | see | lets see | let
  me think | (good | hi) (morning | afternoon | evening) | morning | mate | man | dude | buddy | bud | bro | pal | bot
  | crewcall | crew call | btw | by the way | instead | rather | while you are at it | if you (can | could | would |
  will | do not mind | would not mind) | if possible | if that is (ok | okay | alright) | when you (can | (get | have)
  a (chance | sec | second | minute | moment)) | (will | would | can | could) you | one more thing | quick (question |
  one | thing) | damn | dammit | ffs | for (god | gods) ['s] sake | the hell | come on | go on | i am (back | here) |
  real fast | one sec | no wait | like | there | aight | omg | jeez | gosh | argh | right then | okey | be a dear and
  | from now on | heck | hell | yikes | wow | bloody | damn it | crap | shit | fuck | fucking | oh my god | jesus |
  yea | ah well | nice one | good (job | work) | got it | sweet | no (problem | worries | rush | hurry | biggie) |
  thanks (a (bunch | million | ton) | so much | very much | again) | thank you (so | very) much | you know what | tell
  you what | much appreciated | appreciate it | totally | definitely | absolutely | literally | seriously | obviously
  | simply | i think | i suppose | i reckon | alrighty | righto | okay then | my friend | out of curiosity | just
  (curious | wondering | checking) | real quickly | super quick | before i (forget | go | leave) | when you are (ready
  | free) | while we are at it | first (off | things first) | one (last | other) thing | long story short | in that
  case | fair enough | of course | if you want | that is (all | it) | and that is (all | it) | for the time being | by
  all means | if you (please | would be so kind) | at (your (convenience | leisure | earliest convenience) | present |
  this time) | if it is (no | not too much) trouble | i am afraid | excuse me | pardon me | i beg your pardon | pardon
  | apologies | my apologies | very (well | good) | indeed | however | therefore | furthermore | additionally |
  followed by | thereafter | subsequently | in addition | to begin with | on reflection | dear | sir | greetings |
  good day | with thanks | regards | lol | lmao | lmfao | rofl | haha | tbh | imo | pls | k thx | ty | nvm that | bruh | fam | boss | chief
  | innit | y all | ayo | okie | hiya | howdy | oh yeah | ahem | at the (minute | moment) | lovely | brilliant | grand
  | smashing | splendid | excellent | super | love | pet | darling | ta very much | cheers mate | there is a good
  (chap | lad | boy | girl) | be a (love | dear | pal | good chap | sport | doll) and | a tad | sharpish | pronto |
  off you go | good stuff | champ | my dude | my man | real talk | no cap | lowkey | fr | asap please | kindly do | do
  me a solid and | yeah nah | na | ji | yaar | itself | rn | real quik | you there | yolo | ig | for (the record |
  reference | what it is worth) | fyi | thinking about it | come to think of it | i was thinking | in this moment | at
  this (moment | point | stage) | this instant | go on then | by any chance | perchance | as (soon | quickly) as (you
  can | possible) | if you (have | get) a (sec | second | minute | moment | chance) | whenever you (can | are ready) |
  if you could be so kind | be honest | to be (honest | safe) | just (in case | to be safe) | on second (thought |
  thoughts) | while i (think of it | remember) | that is all from (him | her | me) | one (moment | second | minute) |
  if that makes sense | i repeat | if it is (no | not too much) bother | god no | oh god

# What may come before an order. Any other word there makes it a report or a question.
lead_in: >-
  (can | could | would | will) (you | we) [possibly | maybe] | [would you | do you] mind | go [ahead | on] [and] |
  lets | let us | (i | we) (want | need | would like | would love) [you] [to] | i would like | id like [you] [to] |
  (need | want) [you] [to] | [it is] time (to | for) | you (can | may) | we can | feel free to | (can | could | may)
  (i | we) (get | have | see) | how about [you | we] | why do not (you | we) | try [to | and] | do me a (favor |
  favour) [and] | be (so kind as | kind enough) to | make sure (to | you) | i (was wondering | wonder) if you (could |
  can | would) | any chance you (can | could) | is it possible to | are you able to | would you be able to | it would
  be (great | good | nice) if you could | i would appreciate it if you could | hurry up and | (give | get) (me | us) |
  a | an | the | another | better | might as well | do not forget to | simply | got to | lets have | i think (you |
  we) can | i think it is time to | force | completely | fully | safely | gracefully | temporarily | manually | (i am
  | we are) going to (have | need) [you] to | i will (have | need) [you] to | i (would | will) (need | want) you to |
  (do you think | maybe) you (could | can) | i was hoping you (could | would) | i would (love | appreciate) it if you
  (could | would) | is there any (way | chance) you (can | could) | (can | could) i (ask | get | trouble) you to | if
  you (could | would) | i am ready (to | for) | we are ready to | i have decided to | remember to | you (need | have)
  to | i would rather | i would prefer | lets go with | (i | we) should like [you] [to] | might (you | i (have | get |
  see | ask you to | trouble you (to | for))) | (may | can | could) i (ask | request | trouble you) for | be (so good
  as | good enough) to | (i | we) (should | would) be [most | very | much | ever so] <grateful> if you (would | could)
  | i am afraid | (i | we) (must | have to | need to | had better | shall need) | shall we | (i | we) (ask | request)
  that you | see to it that you | proceed to | arrange to | take a moment to | have the goodness to | hereby | i
  hereby | wanna | need | want | go and | can you not just | would it be possible to | care to | (i | we) could use |
  (i | we) could do with | make sure | be sure to | do please | please do | (i | we) will (need | want) | (i | we)
  would [quite | really | rather | very much] (like | love | prefer) [you] [to] | any chance of | [(we | you) would |
  you had] (best | better) | one | that is | how is about | fancy | what about | you might want to | needs | but | is
  possible to | (i | we) want that you | do the needful and | do one thing | i only want | you will | will you | (can
  | could | would) you [please] to | (i | we) would like that you | i (think | guess | suppose | reckon | say) we
  [should | can] | i (think | guess | suppose | reckon) you should | what i (need | want) is | let me (get | have) | i
  vote we | (we | you) (may | might) as well | lets go ahead and | i am (asking | telling) you to | i (said | meant to
  say) to | help me | can someone | mind | (can | could | would) you (like | just) maybe | and you

# A polite request may end in a question mark.
request: >-
  (can | could | would | will | may) (you | we | i) | mind | how about | why do not | any chance | please | able to |
  possible to
# An unlisted opening with one of these, and none of the next, is guessed to be a request.
asks_for: >-
  (can | could | would | will | might | may | shall) you | you (can | could | would | might | may | should | to) |
  please | kindly | (i | we) (want | need | would | must | have to) | time | lets | go ahead | <grateful> | favor |
  favour | best | just
grateful: grateful | obliged | appreciate | appreciated | pleased | delighted | glad | thankful | kind
not_a_request: >-
  <wh_word> | when | whenever | did | does | do (you | i | we) | was | were | had | he | she | they | my | ever |
  always | usually | sometimes | often | said | says | told | thought | forgot | remind | if (i | we) | (can | could |
  may | must) i | hate | afraid to | scared | hard | easy | (next | last | every | one | first) time | tomorrow |
  later | someday | maybe | probably | (i | we) (could | may) | might | rather | before | after | once | until | about
  to | wish i | kept | took | takes | no (need | reason | point | rush | hurry) | stop | quit | sounds | seems | looks
  | tempted | considering | think about | wonder whether (i | to) | whether to | nobody | reluctant | refuse | decided
  not | no thanks to | learn | teach | ill | id | if (the | it | that | tests | this | there | things) | todo | note
  to self | reminder
takes_gerund: mind | about | try
article: the | a | an | my | our | this | that | please | just | quick | little | to | over | off
glue: >-
  the | a | an | this | that | these | those | it | its | my | our | your | his | her | their | 's | s | of | for | to
  | on | in | at | from | with | by | up | over | into | inside | under | me | us | one | some | whole | entire |
  current | all | here | there | own | project | repo | repository | codebase | folder | directory | agent | session |
  claude | bit | a (sec | second | moment | minute) | convo | both | him | her | them | thing | guy
asking: >-
  what | which | who | how | where | is | are | am | has | have | had | do | does | did | can | could | would | was |
  were | been | be | got | i | we | you | any | anything | there | much | many | far | so far | yet | still |
  currently | today | at the moment | atm | rn | lately | <show> | tell me | let me know | know | about | like |
  looking [like] | looks [like] | exactly | else | out | if | whether | latest | (want | need | would like) to | want
  | need | get | wondering | curious | remind me | any idea | things | stuff | these days | or | as | overall |
  general | full | brief | short | info | information | details | report | tonight | this (morning | afternoon |
  evening) | would like | more | most | rundown | overview | summary | idea | sense | picture | anywhere | even | ever
  | really | pretty | roughly | approximately | around | at all | those | them | they | their | going on | happen to |
  remind | mind | telling | giving | showing | checking | letting | hoping | wondered | wonder | love | hear | word |
  at (this point | present) | right | till now | up to | left | done | been | some | read | quick | should like |
  might | may | shall | explain | describe | inform | advise | current | present | state | grateful | obliged | be so
  (kind | good) as to | be (kind | good) enough to | appreciate | provide | ascertain | enquire | inquire | there |
  each | various | outline | summarise | summarize | confirm | verify | (run | walk | talk | take) me through | all
  round | round | around | across | allowed to | supposed to | able to | see if | reckon | lot | bunch | whereabouts |
  whole | anybody | anyone | way | but | about to | going to | getting | anymore | so | very | quite | too | such |
  long | just about

negation: >-
  not | never | no need | no way | no one | nobody | without | avoid | refrain | neither | nor | except | other than |
  apart from | besides | instead of | rather than | but not | nothing | (under | in) no (circumstances | circumstance
  | case) | on no account | by no means | no reason | no point | no one | at no point | dare | not (say | saying | ask | asking | tell you | mean) | noone | no (new |
  extra) | no more agents
report: >-
  yesterday | last (night | week | month | year) | ago | why | almost | nearly | accidentally | by (accident |
  mistake) | mean | means | meaning | suppose | supposing | imagine | hypothetically | what if | (what | that) (would
  | will) happen | what happens | how (do | can | would) (i | you | we) | how to | (should | shall) (i | we) | i
  (already | just) | i (checked | saw | read | looked | asked | told | was | forgot | hate | love) | kidding | joking
  | did you | have you | thanks for | used to | (my | our) plans | plans for (the | dinner | lunch | tonight | today |
  tomorrow) | (wants | asked | told) me to | (would | will | does) (killing | clearing | compacting | stopping |
  interrupting | ending | closing | switching | resuming | cancelling | pausing | muting | approving | denying) |
  trying to | who (stopped | killed | started | approved | denied | cancelled | canceled | paused | muted | cleared |
  compacted | interrupted | ended | told) | (on | of | from) (killing | stopping | approving | clearing | cancelling |
  closing) | whether to | that is all from | (off on | instead of) (starting | creating | spawning | compacting |
  interrupting | resuming | running | switching)
condition: >-
  if | unless | whenever | when | once | after | before | as soon as | in case | tomorrow | later | eventually |
  someday | maybe | perhaps | might | should | was | were | did | would be | is (a | the | what) | or | said | says |
  myself | ourselves | himself | herself | but
# In a remark beside an order, these make the order a supposition or a quotation.
frame: >-
  if | unless | suppose | supposing | imagine | hypothetically | in theory | pretend | lets say | (i | he | she | they
  | you | who) (said | says | typed | wrote) | told me | quote | for example | example | kidding | joking | jk | psych
  | only (when | after | once) | as soon as | in case | tomorrow | later | (when | once | after) (he | she | it | they
  | that | the) | not (yet | now | really) | what (does | happens) | was (going | about) to | thinking | maybe | never
  mind | nevermind | do not do (that | it) | forget (it | that) | todo | to do | note to self | reminder | after
  (lunch | dinner | work) | at some point | eventually
# A remark made only of these words and names gives a reason, and casts no doubt on the order beside it.
reason: >-
  <filler> | <glue> | <pronoun> | is | are | am | has | have | i | we | they | with | because | since | cause | cos |
  all | done | finished | through | stuck | idle | hung | frozen | useless | hopeless | broken | lost | looping | (do
  not | no longer) need | not needed | anymore | any more | work | job | task | merged | looks | sounds | seems | safe
  | for (today | the day | the night | tonight) | that is it | going to bed | off | heading (out | home) | wrong |
  mess | enough | had | going | in circles | nowhere | harmless | good night | goodnight | think | guess | calling it
  a (day | night) | happy | glad | totally | all set | wrapped up | no good | not (responding | helping | working |
  doing anything | getting anywhere) | nothing (left | to do | more) | been | sitting | doing nothing | keeps |
  failing | crashing | crashed | dead | messed up | screwed up | gone | rogue | haywire | off the rails | wasting |
  burning | tokens | money | time | plan | request | command | change | pr | branch | shipped | landed | got | what |
  needed | wanted | makes sense | reasonable | sensible | trust | read | checked | reviewed | logging off | signing
  off | leaving | packing up | end of | day | night | bed | sleep | late | pointless | obsolete | outdated | changed |
  mind | spinning | loop | too | slow | way | completely | clearly | was | that | only | tests | test | asking | can |
  go | will do | over | finally | out | well done | look | sound | worries | not worth it | had enough | no longer |
  required | acceptable | satisfactory | agreeable | complete | served | purpose | in order | no further | use |
  further | off to | packing it in | pub | home | knackered | tired | lunch | dinner | good chap | weekend | clocking
  (off | out) | knocking off | for the weekend | wrapping up | outta here | dont need
small_talk: >-
  thanks | thank you | cheers | i (am | will | have | need | got | want) | we are | no | not | if | when | because |
  since | so | or (no | rather | actually | wait) | actually | sorry | wait
copula: >-
  is | are | was | were | has | looks | looked | seems | sounds | got | needs | started | keeps | sucks | works |
  tends | likes | loves | hates | prefers
turning: up | from | of | over | with | into | at | here | there | by | under | all | some | to | me | us
acts_on: >-
  delete | remove | revert | undo | commit | push | merge | discard | stash | fix | apply | close (the | his | her) |
  take out | throw | drop | rewrite | save | kill | clean | ship | deploy | ignore | wipe | erase | bin | scrap
approval: approve | allow | grant | permit | authorize | authorise
mine: my | b
determiner: the | my | our | that | this | your
owner: my | our | your
of_my: (of | on | in | at | for | with | about | from | to) <owner>
wh_word: what | who | which | how | where | is (it | he | she | that)
subject: i | he | she | they | we | who | already | almost | have | has
after_is: been | got | done | full | stuck | finished | not | nearly | almost | pretty | a | too | still | all
subject_or_verb: >-
  i | we | you | it | is | are | am | has | have | that | this | there | people | someone | nobody | the | our | your
  | his | her | will | would | can | could | should | to
supposing: if | suppose | supposing | imagine | hypothetically | for context
before_a_noun: >-
  my | the | a | an | our | your | of | for | on | in | at | about | from | this | his | her | their | much | what |
  which | with
keyword: >-
  context | screen | terminal | diff | changes | plan | usage | digest | status | reply | model | projects | compact |
  limit | quota | tokens | kill | stop | approve | deny | start | interrupt | cancel
dangling: >-
  not | never | ever | to | i | we | you | they | should | would | could | might | will | can | did | do | the | a |
  an | said | says | about | almost | nearly | if | why | whether | when | of | even | who | must | shall | was | (he
  | she) | accidentally
and: and | plus | too | as well | also
conjunction: >-
  and | then | but | so | also | plus | because | since | cause | cos | followed | thereafter | afterwards | after |
  next | before
remark_opener: >-
  (he | she | it | that) is | they are | i am | we are | i will | i (do not | need | want | have) | (can | could) you | please
  | lets
correction: >-
  no | wait | sorry | actually | i (mean | meant) | (scratch | strike | cancel | forget) that | make (that | it) |
  [or] rather | oops | correction | never mind | nevermind | hang on | hold on | my bad | on second (thought |
  thoughts) | forget it | nope | nah | i said | wrong one | i beg your pardon | pardon [me] | excuse me | [my]
  apologies | forgive me | i should say | that is to say | or better | on reflection | my mistake | whoops | nvm |
  change (that | it) to | i take that back | disregard that | ignore that | belay that | let me rephrase | no hold on
  | or (no | actually | wait | maybe) | (no | or) better | change of plan | wrong (name | agent | project) | or should
  i say
not_a_correction: >-
  no (problem | worries | rush | hurry | biggie | way | more | longer | need | idea | time | point | use | clue | good |
  reason | pressure | signal | luck) | (say | a | hell | heck | have | has | got | with) no | (to | can not | will) wait |
  sorry (for | about | to)
dismay: ugh | argh | damn | dammit | not
waiting_for: wait (for | on) | (hold | hang) on for
correction_link: for | on | in | to | the | a | an | not | 's | glm | agent | plan | one | it is
after_new_name: >-
  to | that | 's | and | know | please | instead | back | a | go | say | said | doing | changed | up | <task>
retraction: >-
  no | nope | nah | never mind | nevermind | (scratch | strike | cancel | forget) that | forget it | wait | hold on |
  hang on | cancel | leave (it | him | her) | nvm | i take that back | (disregard | ignore | belay) that | changed my
  mind | keep (him | her | it) | skip (it | that) | leave (him | her | it) (alone | be | running) | do not
around_a_name: >-
  the | a | an | for | on | in | to | of | one | agent | project | repo | repository | plan | 's | it is | that is | i
  (mean | meant | said) | use | with | lets (do | use | go with) | go with | make it | glm | folder | codebase | do |
  another | one more | both

# Names
pronoun: he | she | him | her | his | hers | its | (that | this | the same | same) (agent | guy)
vague_pronoun: it | them | they | their | (that | this) one
stand_in: it | them | that one | there
everyone: >-
  all [of] [the | my | our | those | these] [running | live | active | open | remaining] (agents | claudes | sessions
  | workers) | all | all of them | them all | all of you | everyone | everybody | every [single | last | running] (agent | one [of
  them] | session | claude) | each agent | the (lot [of them] | agents) | the (whole | entire) (crew | team | gang |
  lot | fleet | bunch) | all claude [code] (agents | sessions) | every one of (the | my) agents | both [of the] agents
  | the (crew | team | gang)
# "All changes" and "the lot" may be things, but these are the agents.
every_agent: everyone | everybody | every | agent | agents
# A call-sign takes none of these, so what follows is no slip for one.
before_no_call_sign: <owner> | mr | mrs | ms | miss | mister | dr | doctor | uncle | aunt
excepting: >-
  but | except [for] | apart from | other than | besides | bar | save | aside from | excluding | but not | minus
working_in: "[that are] [working | running] (in | on | for) [the]"
all_the: all [of] [the | my | our] | every | each | both
agents_noun: agent | agents | sessions | workers
a_new: "[a] (new | fresh) | another | a (different | second | brand new)"
raising: raise | increase | extend | bump | up | top up
some_of: (one | two | three | some | any | half | most | few | couple | either | rest) of
indefinite: >-
  a | an | another | new | fresh | second | extra | more | (spin | fire | start | boot) up | start | launch | spawn |
  create
agent_after_project: "['s | project | repo] (agent | one | claude | session | guy | worker | instance)"
agent_before_project: >-
  (agent | one | claude | session | guy | worker | whoever) [that is | who is | is | which is | that was | who was | i
  have | i had | we had | was | (who | that | which) works] [working | running | sitting | assigned] (on | in | for | at | from | over (on | in) |
  handling | doing | to) [the] | (agent | claude | session) of [the]
place: for | in | on | at | inside | within | into | under | against | of | from | to | project | repo
project_noun: project | repo | repository | codebase
of_a_project: plan | agent | project | repo | session | one | repository
function_word: >-
  the | a | an | this | that | these | those | it | its | my | our | your | his | her | their | 's | of | for | to |
  on | in | at | from | with | by | me | us | i | we | you | he | she | him | they | them | is | are | am | was | were
  | be | been | has | have | had | do | does | did | can | could | would | will | and | or | but | so | then | what |
  which | who | how | where | when | why | if | not | no | yes | there | here | up | down | out | off | as | much
# A typo of one of these is not taken for a name that is further from it.
often_mistyped: the | that | this | and | for | with | you | your | his | her | him | them | then | what | please | agent
never_a_name: >-
  <function_word> | please | now | one | all | everyone | everybody | everything | agent | agents | plan | project |
  repo | session | glm | claude | thanks | again | too | ok | okay | just | while | bit | moment | good | today | work
  | working | sec | second | minute | own | worktree | new | running | current | whole | back | hold | far | sorry |
  wait | actually | first | last | coordinator | system | instead | doing | going | another | some | locally | remotely | elsewhere
# Words of the trade: they show that the message is meant for the bot.
jargon: >-
  agent | agents | coordinator | claude | glm | digest | digests | worktree | teammate | teammates | crewcall | tokens
  | context window | opus | sonnet | haiku
# The same, but only in a question.
topic: context | quota | diff | subscription | terminal | repos | projects
question_word: what | who | which | how | is | are | any | anyone | anybody
# Single words that Whisper runs into their neighbours.
runs_on: >-
  tell | tel | kill | stop | start | new | fire | ask | show | check | compact | context | status | screen | diff |
  agent | plan | approve | deny | clear

agent_before_task: agent | one | claude | session | guy | worker | whoever | whichever (one | agent) | bot | girl
works_on: >-
  [that | who | which] [is | was | has been | were] [working | worked | works | busy | assigned | stuck] (on | with | to) |
  [that | who | which] [is | was] (doing | handling | did | does | handles | handled | has | had | looking (at | into) |
  dealing with | in charge of) | for | from | that | who | which | (that | who | which) (is | was) | is | was
agent_after_task: agent | one | claude | session | guy | worker
work_noun: work | changes | branch | pr | pull request | diff | worktree | fix | stuff
# Words that go with any task, and so tell no two apart.
any_task: >-
  bug | bugs | thing | stuff | work | fix | fixing | fixed | issue | task | feature | problem | job | ticket | add |
  adding | added | writing | wrote | building | built | making | made | implementing | implemented | new | update |
  updating | changes | working | doing | code | project | business | story
before_a_mode: to | into | in | mode | on | use
before_a_source: what | whatever | of | from | everything
before_a_new_name: called | named | (call | name) it | name [is | of] | titled | (project | repo | repository) [for] | clone
after_a_new_name: <conjunction> | please | pls | thanks | for (me | now | the | my) | i | it | which | that | as | in | under | when | at
no_new_name: <before_a_new_name> | <function_word> | please | pls | thanks | call | lets | http | https | git | now
before_an_object: to | for | with | on | at | from | of | by | about | and | is | like | beside | than | behind | without
order_or_noun: commit | fix | patch | change | edit | merge | push | stage | test | build
machine: >-
  server | box | machine | host | vm | laptop | desktop | workstation | computer | pc | mac | macbook | rig | vps |
  cluster | pi | node | devbox | nas
# A program can be one of these too.
machine_or_program: server | node | cluster
on_a_machine: on | onto | at | over | using | via
before_a_host: host | machine
after_a_host: called | named | titled | <excepting>
# Before a host, it is the agents there.
all_there: everything
this_machine: (on | at | using) (this | (the | my) local) <machine> | on this one
locally: locally | localhost | local host
here: "[right | over] here"
elsewhere: remotely | elsewhere | somewhere else
reachable: reachable | unreachable | online | offline

# Conditions
limit: limit | limits | quota | allowance | usage | rate limit | cap | credits | tokens | reset
lifts: >-
  [is | are | has | have | gets | will] (resets | reset | back | lifts | lifted | renews | renewed | refreshes | refreshed |
  (comes | come) back | clears | over | rolls over | restored | returns | refills | frees up | expires | ends)
auxiliary: is | are | was | were | does | do | did | will | would | can | could | should | has | have | more | again
not_an_event: >-
  once (and | a | per | in | more | again | upon) | after (that | all | this) | wait (for | until | till | til) (it | me) |
  the (second | minute | moment) | wait for
unfinished: <function_word>
option_link: on | in | using | with | via | use | make it | make it a | as | and | but | running | running on
# Another way to push, merge or open a pull request than the one that there is.
manner: force | forced | draft | squash | rebase
before_a_target: to | into | onto | against | as | called | named
narrowing: >-
  if | unless | only | except | provided | providing | assuming | as long as | so long as | until | till | not (until | before) |
  but (not | only | keep | leave | first | do not) | excluding | apart from | other than | in case
proviso: only (if | when | after | once) | unless | provided | as long as | not (until | before) | but first | on condition
idle_opening: <idle_word> | also | first | yes | no | right | sorry | plus | but | (can | could) you
no_order: >-
  <filler> | <wh_word> | why | i (need | want) | lets | (did | have | are | do) you | never mind | go | going | hold | see | work |
  <courtesy> | got | do not (need | know | think | want | like | care) | check this | make sense | forget | no need | use for
supposing_that: if | unless | provided | as long as | assuming | suppose | supposing | imagine
refusal: >-
  no (wish | plan | plans | intention | desire | rush | hurry | time) | hold off | refuse | (i | we) (might | could | may) | forgot | tried |
  tempted | (thinking | thought) (of | about) | considering | whether | hate | (wants | going | about | likes) to | gonna | nobody
not_meant: kidding | joking | jk | psych | todo | note to self | hypothetically | in theory | pretend
reporting: had | saying | said | says | typed | wrote | never | always | usually
opens_a_reason: >-
  <conjunction> | <subject> | <negation> | <wh_word> | it | you | or | as | if | when | while | before | thanks | my | is | was | keeps | looks
after_a_subject: is | 's | was | has | had | seems | looks | said | did
around_a_deferral: <filler> | but | only | do (it | that | this) | not (now | yet) | maybe
at_once: now | immediately | right away | straight away | meanwhile | in the meantime
then: then | after that | afterwards
opening_noise: ok | okay | k | alright | so | well | hey | oh | yeah | right | and | also | anyway | btw | sorry
tell_him: (tell | ask | let | remind) (him | her | them)
third_person: he | she | him | her | his | that one
second_person: you | your
possessive: his | her | its | their
and_then: and | then | also | plus | after that

# Values
model_name: opus | sonnet | haiku | opusplan | fable | mythos | default
version: point | one | two | three | four | five | six | seven | plan
file_name: >-
  readme | read me | makefile | dockerfile | changelog | license | licence | gitignore | lockfile | gemfile | procfile
  | justfile
time: >-
  one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve | fifteen | twenty | thirty |
  forty | fifty | sixty | ninety | half | couple | few | hour | hours | hr | hrs | minute | minutes | min | mins | day
  | days | week | weeks | while | bit | am | pm | oclock | noon | midday | midnight | morning | mornings | afternoon |
  afternoons | evening | evenings | night | nights | tonight | tomorrow | today | overnight | daily | hourly | weekly
  | nightly | weekday | weekdays | weekend | weekends | workday | workdays | lunch | lunchtime | dinner | breakfast |
  quarter | twice | everyday | <day> | teatime | supper | bedtime | dawn | fortnight | eod | evenings | seconds |
  afternoon | month | thirteen | fourteen | sixteen | eighteen | meeting | seventeen | nineteen | months | year |
  workweek | weeknights | sunrise | sunset | monthly | fortnightly | january | february | april | june | july | august
  | september | october | november | december | secs
time_link: >-
  every | each | at | on | and | a | an | the | of | to | past | until | till | til | through | thru | in | next |
  rest | after | per | once | this | m | p | around | other | sharp | o | from | between | before | during | except |
  excluding | but | not | or | only | apart | first | last | second | third | business | working | work | more |
  another | whole | by | clock
time_opener: >-
  every | each | until | till | til | a | an | once | the | from | between | after | before | during | at | in | next
  | this | rest | through | first | last | second | third | except | not | per | other
no_more: >-
  stop | cancel | clear | off | disable | remove | delete | no | drop | kill | unschedule | not | end | quit | rid |
  scrap | enough | pause | unsubscribe

# Said alone to an agent that has just spoken, these interrupt it.
stop_now: stop [it | that | there | right there | working] | halt | interrupt | abort | escape | esc
# Said alone, these may be for the bot or for that agent, so it asks.
never_passed_on: (kill | terminate) [it] | (approve | deny) [it | that]

# Task titles
before_a_title: >-
  please | pls | ok | okay | k | mmk | mmmk | so | now | next | then | and | also | but | just | yes | yeah | yep | yup |
  hey | hi | well | alright | actually | maybe | first | lets | let us | go ahead and | try to | help me [to] | i think |
  (can | could | would | will) (you | we) | (i | we | you) (want | need | would like | have) [you] to | (we | you) should |
  your (task | job) is to | (it is | its) time to | task | todo | goal
after_a_title: so | because | since | but | then | which | please | thanks | unless | until | while

# Answers
"yes": >-
  yes | y | yeah | yea | yep | yup | yah | aye | sure [thing] | ok | okay | k | alright | all right | affirmative |
  absolutely | definitely | certainly | of course | correct | right | that is (right | correct | it | fine) | exactly
  | confirm | confirmed | i confirm | do it | go [ahead | on | for it] | proceed | please do | fine | sounds good |
  lets (do it | go) | i am sure | why not | indeed | by all means | you bet | yes i am | i do | make it so | go ahead
  and do it
around_yes: please | thanks | thank you | oh | well | just | then | now | good | great | so | sir | mate | cheers
"no": >-
  no | n | nope | nah | naw | negative | no way | never mind | nevermind | nvm | cancel [that | it] | do not [do (it |
  that) | bother] | forget (it | that | about it) | not (now | yet | really | right now | at all) | leave (it | him |
  her) [alone | be | running] | skip [it] | abort | scratch that | absolutely not | definitely not | i changed my mind
  | [i would] rather not | better not | wrong | that is (wrong | not right) | keep (it | him | her) [running] | no
  need | of course not
around_no: please | thanks | thank you | oh | well | just | actually | sorry | wait | ok | okay | god | hell | mate
backing_out: never mind | nevermind | nvm | cancel | forget | scratch that | abort | skip | changed my mind
every_option: all [of them | of the above | three | four] | both [of them] | everything | every one | each
position: >-
  first | second | third | fourth | fifth | sixth | last | top | bottom | one | two | three | four | five | six |
  former | latter | middle
around_a_pick: >-
  the | one | option | choice | number | please | thanks | i | will | would | take | pick | choose | want | like |
  lets | go | with | for | use | do | ok | okay | yeah | yes | just | that | it | is | think | a | answer | select |
  prefer | make | oh | well | say
quiet_hours: (quiet | silent) (hours | times)
until: >-
  until | till | til | indefinitely | forever | further notice | while i | during | (until | till | til) i say so
greeting: good (morning | afternoon | evening | night | day)
recurring: >-
  every | each | daily | hourly | weekly | nightly | everyday | weekdays | workdays | twice a | once a | mondays |
  tuesdays | wednesdays | thursdays | fridays | saturdays | sundays
around_a_time: make (it | that) | only | on | at | lets say | how about
offhand: >-
  (close | end | quit | exit | dismiss | fire | bin | remove | delete | close out | take out) all | (close | close up
  | disable) everything | full stop | pull the plug | lights out | (wind | shut | power) it down | the lot down |
  workers | roadmap | task list | can the plan | accept the call | let them in |
  (no | wait | whoa | woah | hold on | hang on) stop
lost_negation: then | do | done | don | dawn | down | though | than | dun | doughnut | donut | dent | dune | dan
count: two | three | four | five | 2 | 3 | 4 | 5 | six | 6 | ten | 10 | couple | pair | few | several | multiple | seven | eight | nine | twice | dozen
no_text: >-
  to | that | this | something | (a | one) (thing | question | message) | something (else | for me | quick) | about
  something | to do something | stuff | please | set one up
part_of_text: >-
  this | following | message | note | prompt | task | word | line | reply | answer | text | instruction | instructions
opens_a_clause: >-
  the | a | an | i | we | you | he | she | it | they | there | this | that | these | those | my | our | your | his |
  her | its | their | all | no | some | every | everything | nothing | nobody | someone | if | when | once
around_a_cron_line: >-
  send | give | set | up | change | make | move | run | use | using | put | schedule | reschedule | cron | crontab |
  line | expression | me | my | the | a | this | to | on | at | with | for | as | by | is | be
before_no_name: a | an | the | all | my | your | slash | not | i | you | we | it | then
idle_word: >-
  please | pls | plz | kindly | ok | okay | alright | so | well | hey | oh | yeah | just | actually | basically | now
  | right now | real quick | quickly | then | and | mate | man | dude | for me | you know | anyway | thanks | cheers |
  the | a | an
harmless: >-
  why (do not | not) | (do not | no longer) need (the | him | her | it) | not (needed | here | around | looking) |
  while i was | (see | check | know | wonder | wondering) if
whether: >-
  (see | check | checking | know | me | us | wonder | wondering | wondered | idea | out | curious | confirm | verify |
  sure | say | look | please | even) if
opens_a_question: >-
  what | who | why | when | where | which | how | did | does | is | are | was | were | has | do (i | we | you) | have
  (i | we | you) | (can | could | should | shall | would | will | must) (i | he | she | it | that | they)
possessed: agent | session | plan | request | permission
courtesy: >-
  please | pls | plz | now | right now | thanks | thank you | thx | then | already | for me | for now | mate | man |
  ok | okay | yes | yeah | it | that | this | for (the day | the night | today | tonight)
ends_a_remark: >-
  wrong | bad | risky | dangerous | sketchy | done | finished | stuck | slow | full | huge | driving | busy | meeting
  | lunch | bed | ages | forever | circles | back | home | lost | confused
opens_an_order: >-
  <plain_verb> | <end> | <launch> | have | get | let | ping | remind | commit | push | merge | compact | clear | hand |
  pass | put | please | then | go | land | undo | mute | unmute | bring | read | forward | message | notify | i (want | need)
after_a_remark: >-
  do not | what | how | (deny | reject | approve | allow | kill | close | stop | interrupt | compact | clear | cancel
  | pause) (it | him | her | that) | mute | unmute | be quiet | catch me | tell | show me | give me
plain_verb: >-
  start | stop | kill | tell | ask | show | check | approve | deny | interrupt | resume | pause | cancel | switch |
  give | send | can | could
