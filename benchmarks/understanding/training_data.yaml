# Model-written pieces from which training_data.py makes sentences for the classifier to learn from.
agent: Alex | Betty | Oscar
all: all the agents | everyone | all agents
project: zephyr | for zephyr | in dotfiles | on tldraw
role: reviewer | a tester | the researcher
model: Opus | Sonnet
file: setup.py | README.md
when: for two hours | at nine | until tomorrow | every morning
text: fix the login test | add a dark mode | the migration is ready | look into the flaky build | bump the dependencies
between: the | a | that | my | of | for | to | on | it | me | some | with | this | is | wibbly | proper | little
requests: >-
  can you | could you | I want to | I'd like you to | let's | time to | go and | I think we can | you should | I need to |
  we need to | would you | be good if you'd | I reckon we | how about you | what I want is to
questions: >-
  can you tell me | I wonder | any idea | show me | what's | how's | give me | I'd like to see | do you know | is there |
  where's | I want | how about | can I get | what does | I'm curious about | let me see
reasons: >-
  I'm heading out | that's enough | it looks wrong | I have a meeting | I just got back | we're done here | it's late |
  I'm on the train | that took ages | it's a mess
talk: >-
  I might | I was going to | I tried to | someone should | I hate having to | it's hard to | I forgot to | they want to |
  Cleo wants to | he tried to | did you | who told you to | is it safe to | what happens if I | I never | I always |
  we used to | I was about to | do I have to | it took ages to | last time I had to | I'll probably | one day I'll |
  is it a good idea to | I'm tempted to | does it hurt to | I wouldn't | what does it mean to | I didn't mean to
things: >-
  the lights | my order | the music | my alarm | the dev server | my car | the dishwasher | my flight | the weather |
  my bank account | the kids | dinner | the meeting | my card | the radio | the dog | my reservation | the window |
  the tests | the build | my phone | this song | the traffic | my mum | the door | the movie | my calendar | the bus |
  the timer | my shopping list | the gym | the printer | the database | a taxi | the game | my email | the news |
  a recipe | the coffee | my vacation | the volume | the branch | my credit score | the train | the oven | time
remarks: >-
  good morning | thanks, that was quick | nice work everyone | this weather is killing me | I need a break | brb |
  what a day | I'm at the bus stop | the plan for tonight is pizza | my screen is cracked | that's a good start |
  we need a fresh start as a team | the sky is clear | I can't focus today | that was out of context | long story |
  Alex is doing great | Betty is my favourite | Oscar finished an hour ago | I like how Betty writes tests | sounds good |
  Alex said the build is green | Betty and Oscar are both slow today | poor Alex | I had lunch with Oscar | never mind |
  Oscar stopped by himself | Betty changed a lot of files | Alex killed the server | the coordinator is handy | wow |
  the reviewer found two bugs | the zephyr plan looks ambitious | zephyr is a mess | the digest was useful | one moment |
  Opus is expensive | I prefer Sonnet | agents are the future | my travel agent called | my phone is on mute | hello |
  it's so quiet here | somebody is at the door | what time is it | what's for dinner | who won the game | how are you |
  where did I leave my keys | how much is a coffee | is it going to rain | tell me a joke | what's your name | I see |
  are you a robot | I'm going to bed | see you tomorrow | on my way | let me think about it | that makes sense | got it |
  I'll look at it later | that's not what I meant | the tests are green | the build is broken again | it works now |
  sounds like a plan | time to kill | dressed to kill | that's a killer feature | the end of the road | fair enough |
  my boss approved my holiday | the bank denied my loan | I have no plans this weekend | I read a good book | oh dear |
  my laptop needs an update | the status quo is fine | she is a role model | we are over budget on the kitchen | yes |
  I'm updating my resume | we want to adopt a cat | he plays fetch with the dog | it's a compact car | no | okay then |
  sorry to interrupt | no help needed | the schedule is tight | I'm done for today | what do you think | who are you |
  call me back | play some jazz | set an alarm for six | remind me to buy milk | book a table for two | turn it up |
  how long will it take | is that right | really? | the second one | both of them | I don't know | maybe | hold on |
  go on | carry on | keep going | let's go | do it | good job Betty | thanks Alex | well done Oscar | what was that |
  how's your day been | how was your weekend | how is the family | how was lunch | what a morning | nice day for it |
  in that context it makes sense | I'm waiting at the tram stop | somebody is calling me | I'm stuck in traffic |
  I'm running late | we're nearly home | the kids are finally quiet | that's the plan | no plans yet | end of story |
  I have a status meeting at ten | my day is full | the coffee machine stopped | I missed my train | I'm back | I'm out |
  what's the weather like | what are you wearing | who made you | where are you from | what day is it | are you there |
  it's been a long week | that's a relief | the model railway is finished | there's a limit to my patience | all good |
  I changed my mind about lunch | the shop is closed | the film starts at eight | you're a great help | I'm impressed
