# Model-written and model-labelled: commands said in a hurry, at length or in a second language. A bar ends each one.
# [Brackets] hold the command's text, {braces} its `when`, and a star marks its agent where several are named.
create: >-
  ok so I want to get going on the dotfiles again, can you put an agent there |
  need a claude in tldraw asap client is screaming | nobody's on billing web right? start one there |
  new agent pls zephyr | start a new, um, a new session for the nginx conf thing |
  I would like that you open an agent for the project dotfiles | please be starting one agent in billing web |
  spin up an agent on tldraw and have it [look at why export is blank] |
  got a bug report, start an agent in zephyr to [reproduce the crash on logout] |
  make agent in dotfiles, he must [clean the aliases] |
  customers can't pay, get someone on billing web to [check the stripe keys] | [upgrade eslint in tldraw] |
  [the search is really slow in zephyr can someone profile it] | for nginx conf, [add a redirect from www] |
  billing web, [the date picker is broken, fix it] | zephyr - [write a contributing guide] |
  on tldraw I need someone to [redo the toolbar icons] | [pls fix typo in readme of dotfiles] |
  I had an idea on the bus, open a session in zephyr and tell it to [try websockets for the feed] |
  launch me a gemini for billing web, I want to compare | codex on tldraw pls, [port the tests to vitest] |
  start and agent in dotfiles | spin up a new agnet for tldraw when you get a sec | fire up a clause for zephyr |
  can u get a new one going in kubeflow ops | let's do some work on nginx conf, new agent |
  I need one more agent, for zephyr, because Betty is too busy | Alex is swamped so start another one in billing api |
  {tomorrow at 8} start an agent in zephyr to [update the deps] |
  {when Betty's done} spin up a fresh agent on zephyr and have it [review her branch] |
  put an agent on the gpu box for kubeflow ops, the laptop is too slow |
  kick off something in dotfiles in its own worktree | right, next thing, tldraw, I want an agent on it |
  create please new agent for billing web with task [translate the buttons] |
  is it possible you make an agent for zephyr | open for me claude in tldraw |
  [we need pagination on the invoices list in billing api] |
  [someone should really remove the jquery from billing web] | [could you add a health check endpoint to zephyr] |
  in dotfiles [the tmux config is broken since the update] | get a fresh pair of eyes on zephyr, new agent |
  start an agent for, hang on what's it called, kubeflow ops |
  new session, billing web, and ask it to [list the unused components] | I'm gonna need an agent over in nginx conf |
  start agent zephyr [fix flaky ci] | new claude tldraw: [bump react] |
  cheap one on glm for dotfiles please it's only small stuff | have a new agent [sort out the lint warnings] in tldraw |
  {at 6pm} get an agent going in billing web |
  the docs are stale so could you start someone on zephyr to [rewrite the install section] |
  set somebody up on tldraw would you, I'll give it work later |
  new agent on zephyr in a worktree, don't want them stepping on each other |
  start one for tldraw, I'll tell it what to do later | get an agent on dotfiles, it's been neglected |
  spin up a claude in billing web, the demo's tomorrow | agent for nginx conf please, thanks a lot |
  I would need an agent in tldraw for [fixing the zoom] |
  make new agent in zephyr and he must [correct the date format] |
  please start agent on billing web for [translating the emails] |
  one agent for dotfiles please, task is [remove old plugins] | start am agent for tldraw | span an agent in zephyr |
  crate an agent for dotfiles | start an agent for zephyr, no, for tldraw |
  customer's angry, [the pdf export is broken in billing web, get it fixed] |
  idea from the shower, in tldraw [add a laser pointer tool] | zephyr needs an agent, nobody's on it |
  tldraw, [the undo stack leaks memory], put someone on it |
  boss wants it today so start an agent in billing api and have it [add the vat field] |
  it needs a gpu so start the kubeflow ops agent on gpu-box | open one more in zephyr, Betty can't do everything |
  can you be starting a codex in dotfiles
kill: >-
  Betty's finished the thing so you can close her down now | ok oscar is just burning money at this point kill him |
  I think we're done with Alex, yeah, end him | cleo done, close | get rid of betty she's useless today |
  that session's a lost cause, the tldraw one, kill it | please you close the agent Alex because he finished |
  terminate please Oscar, I don't need more | Alex can go, I merged his stuff already |
  kill, uh, what's her name, Betty | kill the one on the login bug, wrong approach entirely |
  too many agents running, shut Cleo down | shut down alex pls hes done | I'm going to bed, kill all the agents |
  we can lose Oscar now, end his session | kil betty | it's Friday, close every one of them |
  she's not needed any longer so finish her off | finish the session of Cleo | make an end to the agent of zephyr |
  right Betty has done her job, let's let her go | end oscar's session I'll redo it by hand |
  *Alex and Cleo are doing the same thing, kill Alex | I started Oscar by mistake, close him |
  {once Betty is done} kill her | close Alex {in an hour} | nothing more for cleo to do so shut her off |
  I want Oscar gone he keeps breaking things | just exit the csv export agent, we dropped that feature |
  no more work for Betty today, you can turn her off | shot down Oscar | can you please quit Alex, thanks, he did well |
  Betty is no more necessary, remove her | time to say bye to Cleo, shut her down |
  the one doing the vite migration, get rid of it | kill alex kill alex |
  Oscar is hung, won't respond to anything, just kill the session | wrap it up with Betty and close her out |
  Oscar, yeah, get rid of him | the tldraw agent, close it, we're finished there | Betty? she can go, close her |
  kill Cleo, no sorry, Alex | kill alex er oscar | will betty, she's done | fan's going crazy kill oscar pls |
  the csv one, Cleo, shut her down | we have finished with Alex so you can to close him |
  Betty is finish, close please | thanks Cleo, good work, you can end her now | close the agent who works in tldraw |
  I don't need no more Oscar, terminate | all merged so shut Alex down, cheers | end betty's session she's just idling
context: >-
  Alex has been going for hours how's his context looking |
  how much context has betty got left she's been at it all day | is cleo getting full, like token wise |
  before I give Oscar more work how much room has he got | how many context remains to Alex |
  tell me please the context of Betty how much is used | is anybody about to hit their context limit |
  context check on everyone pls | hows the contest window on cleo | she's getting forgetful, how full is her window |
  I want to know if Oscar has still space in memory | what's the, the context, for Alex |
  how's everybody doing for tokens | betty ctx? | how near is Alex to auto compacting |
  wondering whether Cleo needs compacting, what's she at | how much of the window is Oscar using now |
  the login bug one, how much context is it using | who's got the least room left | is the memory of Betty almost full |
  give me the context percentages, I want to see who's close | how full are they all | Betty, how full is she |
  the tldraw agent, how much context has it got | and Alex? how is his context | the context of Cleo is how much |
  oscar's been at it since nine, context? | how much contacts does alex have left |
  is he near to the end of the context | the export one, is it running out of room
status: >-
  been in meetings all morning what's everyone doing | haven't heard from betty in a while is she ok |
  is alex still on that test or what | quick one, anyone waiting for me | what is the state of Oscar, he works or no |
  how is going Cleo | what are doing the agents now | ok where are we, who's doing what |
  so um Alex, how's he getting on | Oscar's gone quiet, what's he up to | anything stuck? I've got five minutes |
  is betty done yet I need to leave | how's the one on the login bug doing | status pls im on the train | statue |
  what's happening over in tldraw with Oscar | does anyone need anything from me before I go in |
  Cleo has finished already? | I want to know how is the work of Alex | just checking in, everything alright |
  who's still working | is she still busy with the export | any progress on the vite migration one |
  where's Alex got to with that | what did I have Cleo working on again | are they all idle |
  can you tell me if Betty is still running or if she crashed | just landed, what's the situation |
  whats oscar waiting for | give me a quick rundown of who's on what | is somebody blocked | how are my agents |
  Betty still alive? | I forgot what Oscar is even doing | what's the zephyr agent up to these days |
  in which point is Alex | all quiet? nobody needs me? | who is working in this moment | hows it going with everyone |
  Oscar, what's he doing | the zephyr agent what's it up to | and Cleo? she is doing what now |
  the tldraw one, how's it coming along | Alex, is he done | betty is she still going |
  the login one, is it finished yet | so Oscar, he's stuck or what | Cleo, any news from her |
  um the dotfiles thing no the zephyr agent how's it doing | two minutes till my call, status |
  about to board, does anybody need me | what Betty is doing | Alex is working or he is stopped |
  how it goes with Oscar | who's doing what, I've lost the thread | any movement on Cleo's side |
  what's everybody on at the moment, quickly | stats please | is everyone behaving |
  is anything waiting on an answer from me | what are the agents busy with this morning |
  what's Alex, what's *Betty doing | how's Oscar, sorry how's *Cleo getting on | what is, um, is *Alex done |
  why is it so quiet, what's everyone doing | the tldraw agent what's it doing right now | Oscar is he still working |
  and Betty? what is she doing
start: >-
  morning, let's get the coordinator up and running | ok I'm ready to work, start everything up |
  the coordinator's down isn't it, bring it up | please to activate the system | turn on again the coordinator |
  fire it all back up, I'm back from holiday | start the, the whole system |
  can you switch on the coordinator I stopped it last night | coffee's in, boot the system |
  let's get this thing started, coordinator on | stat the coordinator | put in function the system
stop: >-
  that's it for today shut the whole system down | I'm rebooting the machine so stop everything |
  something's badly wrong, stop the coordinator | please turn off all the system, I go to sleep |
  ok we're done, bring the coordinator down | shut everything down I'm going on holiday |
  stop the, yeah, the whole thing | make stop the coordinator | shit the system down |
  {at midnight} shut the system down | power it all off, the electrician's here | I need the coordinator off for a bit
tell: >-
  oh and tell Alex [the staging db is back] | I just saw the PR, tell betty to [split it in two] |
  can u ask oscar [why he removed the cache] | say to Cleo that [she must use the new endpoint] |
  tell to Alex [make the tests again] | betty [the button is still grey] | hey cleo [can you add headers to the csv] |
  [use pnpm not npm] oscar | [skip the docs for now] Alex, thanks |
  the client changed their mind so let Betty know [we keep the old login page] |
  um so tell, tell Oscar to [leave the webpack config alone] | ask the one on the login bug to [add a regression test] |
  pls tell alex [rounding should be bankers] | Cleo needs to [handle empty rows too] |
  get Oscar to [write up what he did] | Alex is wrong about the tax, tell him [it's included in the price] |
  she's nearly there, ask her to [run the linter before she stops] |
  please inform to Betty that [the password is changed] | kindly ask Oscar to [revert back with the status] |
  {when Cleo is done} tell *Betty to [deploy to staging] | {at 5pm} tell Alex to [wrap up] |
  {in twenty minutes} ask Oscar [how far he's got] | {once the limit resets} have Betty [carry on] |
  tel betty to [rebase] | text Alex [I'll look tonight] | tell everyone [I'm merging to main in ten minutes] |
  all of you, [commit what you have] | let the zephyr agent know [the api is down, not its fault] |
  I want that Oscar [writes more tests] | oscar [pls dont touch package json] |
  right, Betty, [try it with the cookie flag off] | one for Alex: [check the currency field] |
  message cleo and say [good job, now the import] | have him [double check the migration] |
  can you get betty to [explain the fix in plain words] | I forgot to say, Alex should [also update the changelog] |
  alex [what's the root cause] | Oscar, [kill the dev server and start it again] | tell cleo [stop using mocks] |
  remind Betty [that the tests need docker] | yell Alex to [run the tests] |
  so the thing with Cleo is she doesn't know about the limit, tell her [max 10k rows] |
  [that's not what I meant] Betty | [add a loading state as well] please cleo | write to Oscar [please use node 20] |
  pass along to Betty [that design approved it] | could Alex [have a look at the refund path as well] |
  ask please Cleo if [she needs something] | ok betty [go ahead with the second approach] |
  for Oscar, [the proxy config is in the wiki] | reply to Alex [yes that's fine] | answer Betty [use the first one] |
  tell Cleo, ugh, not Cleo, Betty, to [try the other library] | tell alex no oscar to [rebase] |
  Betty [the pay button is off screen on my phone, fix that] | alex [your last commit broke the build] |
  Oscar [staging is back up] | cleo [no need for a new dependency] | milo no I mean Oscar, [pin the version] |
  Alex, [what are you doing] | Betty, [is it safe to deploy] | the tldraw agent, tell it to [skip the docs] |
  Cleo, tell her [the columns are wrong] | as for Alex, ask him [if he needs the api key] |
  typing one handed tell oscar [port is 8081] | well Betty to [keep the old cookie name] | sell Alex to [add a test] |
  say Oscar that [he can continue] | you can tell to Cleo [I need it for friday] | ask to Betty [why the test is red] |
  quick before my battery dies ask Alex [how many rows failed] | all of you, [stop pushing to main] |
  Betty, [compact the json output] | Oscar, [merge main into your branch first] |
  betty [pls check if he replied on the ticket]
approve: >-
  yeah yeah that's fine approve it | it's only running the tests, let him | I read it, looks harmless, allow |
  oscar wants to install something right? fine, approve | ok give oscar the go ahead I'm in a rush |
  I am agree, approve the request | yes you can permit to Oscar | he's been waiting ages, let him do it |
  approve approve | aprove oscar | sure whatever he's asking for, allow it | um, the permission thing, yeah, grant it |
  let oscar run it it's just a build | that's ok for me, accept | give the permission to Oscar please |
  checked the command and it's safe so go ahead and approve | the plan he wrote is good, approve it |
  fine let it through | allow that, I trust it's only the temp folder | Oscar can continue, I allow |
  no problem with that command, ok it | apprive that | I had a look at what he's asking for, approve it |
  that one's fine, say yes to him | accept oscars request pls | Oscar, let him do it | his request, yeah, approve |
  sorry was driving, approved | it's a pip install, fine, allow | oh didn't see that, grant it |
  approve it, no idea why it even asks | I authorize Oscar | is ok, he can do | no problem with that one, allow it |
  that's harmless, ok it | a prove that
deny: >-
  whoa no that's prod, deny | no no no don't let him run that | oscar wants to delete what? reject it |
  I am not agree, refuse the request | that would wipe the db so no, deny it | don't permit to Oscar this |
  nope block that, way too risky | um I don't like that command, say no | reject oscar's thing, he doesn't need sudo |
  dent that request | his plan is wrong, reject it | not allowed, he can find another way | I looked and no, deny |
  do not give permission for that one | he's asking to force push, absolutely not, refuse |
  decline it please I'll do it by hand | Oscar must not run this | that's a no from me on the request |
  no way is he touching that, deny him | rm -rf?? deny | Oscar's thing, no, reject it | way too broad don't allow it |
  he shouldn't be allowed to do that | I not permit this | no permission, is dangerous |
  deny it he can ask again with a smaller command | that's the live db, block him | denny that
interrupt: >-
  she's editing the wrong folder stop her | stop stop stop alex | oscar's going round in circles, interrupt him |
  wait betty's deleting stuff hit escape | hold Cleo a second I need to think |
  please make stop Alex, he does wrong thing | I gave Betty the wrong ticket, stop her |
  no no that's not it, halt oscar | can you pause alex real quick | interupt cleo shes off track |
  cut Oscar off he's rewriting the whole thing | stop the one on the login bug, I found it myself |
  Alex misunderstood me so stop him before he goes further | stop betty but keep her open |
  interrupt the work of Cleo please | everybody stop, main is broken | whoa whoa Oscar stop | stop what Alex is doing |
  stip betty | he's been on that command for ten minutes, break him out of it |
  the zephyr agent is doing something weird, interrupt it | get Cleo to stop for a moment |
  freeze Oscar, I want to look first | abort whatever Betty's in the middle of |
  Oscar, stop him, he's in the wrong repo | the zephyr agent, interrupt it | argh wrong branch stop everyone |
  Alex is going mad, make him stop | stop betty no cleo | step Oscar he's deleting tests |
  Cleo must stop now, is wrong | hit esc on alex for me, I changed my mind | pull Alex up, he's off track |
  hands off for a sec, interrupt Betty | make Betty stop, she do wrong | Alex stop, that's the wrong file |
  Oscar, stop, you're in the wrong repo | make Cleo stop, she's deleting things | tell, no, just stop Alex
read: >-
  I missed it, what did alex say | sorry was driving, what was betty's answer |
  what did Cleo come back with in the end | read me what oscar wrote, I can't look | what has answered Alex |
  which was the last message of Betty | did Cleo reply? what did she say | remind me what Oscar said |
  what was it Alex said about it | betty's last message pls | what did the login bug one say | read out her latest |
  I want to hear Oscar's reply | what did Dexter say before he ended | what did alex day |
  the notification vanished, show me Cleo's last answer | tell me what Betty responded | so what's Oscar's verdict |
  what's the last thing he told me | Betty, what did she say | the tldraw agent what did it come back with |
  and Alex, what was his answer | the export one, what did it say | Cleo answered something? read it | what said Oscar |
  phone was in my pocket what did betty reply | the answer of Alex, what is | what did cleo sat |
  Oscar's reply, read it to me | read me what he came back with
screen: >-
  something's odd with Alex show me his screen | can I see betty's terminal real quick |
  send me a pic of what oscar's got on screen | I want to see the screen of Cleo | make a screenshot from Alex |
  what's on Betty's terminal right now | he says he's waiting but on what, screenshot him |
  let me see what cleo's looking at | show me oscars scream | grab a shot of the zephyr agent's pane |
  I don't believe it, show me her terminal | photo of the console of Alex please | alex screen pls |
  what's he stuck on, show me Oscar's screen | Betty, show me her screen | the tldraw agent, what's on its terminal |
  is it a dialog? screenshot Alex | show me please the screen from Cleo |
  I can't tell what's going on, picture of betty's terminal | alex's screen, let me see it | shoe me Oscar's screen |
  what's he stuck on, show me *Oscar's screen | what's she doing in there, screenshot *Betty |
  what is he waiting for, let me see *Alex's terminal
diff: >-
  before I merge let me see what betty changed | what files has oscar touched so far | show me alex's diff I'm nervous |
  which modifications did Cleo | I want to see the changes of Betty | what did he actually change in the code |
  show me Betty's changes to [auth.py] | what did Alex do to [invoice.py] | diff of [src/app.ts] from Oscar |
  let me see what Cleo did in [README.md] | what did Dexter change |
  show the changes from the one that did the rate limiter | she says it's a small fix, show me the diff |
  how big is oscar's diff | what has the zephyr plan changed | alex's duff please | can I review Cleo's work |
  has Betty edited anything yet | send me the patch from Oscar so I can read it on the train |
  Oscar, what has he changed | the zephyr agent, show me its diff | is it big? show me Cleo's diff |
  what Alex has modified | Betty's changes, let me see them | which files touched Oscar |
  just the [login.py] part of Betty's diff please | what's different in Cleo's [export.py] |
  I'm about to merge, what did alex touch
compact: >-
  alex is at ninety percent, compact him | betty's getting slow and forgetful so compact her |
  can you compact cleo before I give her more | make the compact of Oscar | please compress the context of Alex |
  compact everybody, they're all nearly full | his window is almost full, squash it down | compact, um, Betty |
  contact Oscar's context | free up some room in Cleo's context would you | run a compact on the zephyr agent |
  {when Alex is done} compact him | oscar needs a compact | Alex, compact him, he's full | compact alex and betty both |
  the tldraw agent needs compacting | compact cleo er betty | compost Oscar | is necessary to compact Betty, do it
clear: >-
  new task for betty so wipe her context first | alex is totally confused, give him a clean slate |
  clear cleo I want to start over with her | erase please the memory of Oscar |
  make Betty forget all and begin from zero | reset alex's conversation it's full of junk |
  let's start Oscar from scratch, clear him | clean the context of Cleo | her history's just confusing her, clear it |
  fresh conversation for Alex please | clear bettys chat | Oscar's lost the plot, wipe him |
  Betty, clear her, new topic | make Alex start from zero | clean all the conversation of Cleo | cleat Oscar
model: >-
  this is too hard for sonnet, put alex on [opus] | betty's only doing docs so drop her to [haiku] |
  switch cleo to [sonnet] it's cheaper | change the model of Oscar in [Opus] | I want that Alex uses [Sonnet] |
  he's struggling, give him [opus] | we're near the limit so move Betty down to [haiku] | oscar on [opus] please |
  use [sonnet] for the login bug one | swap her over to, uh, [Opus] | witch alex to [opus] |
  can Cleo run on [haiku] instead | bump him up to [opus] for this bit | Cleo should use [Sonnet], switch her |
  Oscar, put him on [opus] | put cleo on [haiku] its only renames | switch alex to opus no [sonnet] |
  for Betty use please [Haiku] | the tldraw one's too dumb, give it [Opus] |
  switch Alex to, what's the big one, [Opus] | put Betty on the, the cheap one, [haiku]
usage: >-
  am I about to hit the limit | how much have we burned today, roughly | before I start another one how's my quota |
  how much money I have spent | what is remaining of my subscription | when does my limit reset again |
  is this getting expensive | how much of the weekly allowance is gone | what's the bill looking like | usage pls |
  how many dollars it costs until now | I've been hammering it, how close am I to the cap |
  do I have enough left for a big job | what have all these agents cost me | how's my sausage limit |
  end of the month so how much have I spent | big day tomorrow, how's my quota | feels like I'm near the limit, am I |
  how many dollars so far | how much is left in the tank, limit wise | I have still much of limit? |
  what's today cost me | is my plan nearly used up | how much did all that cost
focus: >-
  I'm going to be working with betty for a bit so put me through to her | let me just talk to alex directly |
  from now on everything goes to oscar | I want speak with Cleo | connect me please with Betty |
  tired of saying his name, focus on Alex | switch me over to the zephyr agent |
  I've got a lot to say to Oscar, let me talk to him | stay on cleo for now | talk to, um, Betty |
  all my next messages are for Alex | lock on to oscar | Betty, let me talk to her for a while |
  I want to speak only with Alex now | put me thru to oscar | walk to Cleo directly from now on
unfocus: >-
  ok that's all for betty, stop talking to her | I'm done chatting with alex | take me off cleo |
  I don't want speak more with Oscar | back to normal please, not just Betty | stop sending everything to Alex |
  unfocus pls | finish the conversation with Cleo and come back to you | enough with oscar, drop the focus |
  get me out of this chat with Betty | no more direct messages to Alex | leave focus mode I need to do other stuff |
  done with her, back to normal | ok stop taking to Betty | that's it for alex, unfocus
adopt: >-
  I left a claude running in zephyr, can you pick it up | there's a session open on my laptop in tldraw, take it over |
  adopt the one I started by hand in dotfiles | I have already opened claude in billing web, follow it please |
  attach to the existing session | hook into whatever's running in nginx conf |
  started one in tmux before I left, grab it | take control of the session which is open in zephyr |
  adapt the session in tldraw | can you see the claude in my terminal, pick that up |
  I left claude running in zephyr, pick up that session | tldraw has a session open from this morning, adopt it |
  I opened one myself in dotfiles, add it to the crew
resume: >-
  I killed dexter too early bring him back | need Dexter again, reopen him |
  bring back the one that did the rate limiter | can we get the dotfiles agent back, I had a question for it |
  make return Dexter please | open again the session of Dexter | oops didn't mean to close dexter, resume |
  the rate limiter agent, wake it up again | bring dexter black | revive, um, Dexter |
  there's a bug in his work so get Dexter back | I want to continue with Dexter where we stopped |
  restart the one that was on the rate limiter | Dexter, bring him back, I wasn't finished |
  the rate limiter one, reopen it | resume dexter no idea why I closed him | I want again Dexter | bring Dexter bak |
  get back the agent that wrote the rate limiter | presume Dexter
projects: >-
  I forget what it's called, list my projects | what repos have you got | which are the projects that I have |
  remind me which projects there are | show me all the projects pls | what can I start an agent in |
  tell me the names of the repos, I can never remember | projects?
teammate: >-
  get a reviewer to [go over the login code] in zephyr, I don't trust it |
  I want a glm tester to [write tests for the export] | have a researcher [find out which pdf library is best] |
  it's cheap so let a glm coder [rename the helpers] in tldraw |
  please one reviewer for [check the security of billing api] | need a planner to [break down the sso work] |
  before we ship, have a tester [hammer the checkout] in billing web | ask a researcher [what changed in react 19] |
  um get a, a coder to [fix the lint errors] in dotfiles | reviewer on zephyr: [look at error handling] |
  can a glm reviewer [look over the last commit] in tldraw | send a tester to [try the signup flow]
teammate_cancel: >-
  never mind the reviewer, cancel it | the tester's been going forever, kill it |
  I don't need the research any more, stop the researcher | cancel please the glm coder |
  call off the planner I changed my mind | stop that teammate it's on the wrong thing | annul the task of the reviewer |
  scrap the glm job | cancel the, uh, the tester | found the answer myself so the researcher can stop
fetch: >-
  send me betty's [README.md] I want to read it on the train | can I get [package.json] from oscar |
  I need the file [config.yaml] of Alex | grab [src/export.py] from cleo pls |
  she wrote a report, send me her [NOTES.md] | give me please the [Dockerfile] from Betty |
  let me have a look at Oscar's [vite.config.ts] | download [docs/api.md] from the zephyr agent |
  sent me alex's [schema.sql] | I want the actual file, [report.csv], from Cleo
plan_run: >-
  the plan's ready so run it for zephyr | ok go ahead and kick off the tldraw plan |
  execute please the plan of billing web | I've read the dotfiles plan, looks good, start it |
  let's get the zephyr plan going while I'm out | run the plane for tldraw | {tonight} run the plan for zephyr |
  make run the plan in nginx conf | start working through the billing web plan | {at 2am} kick off the tldraw plan
plan_write: >-
  I want to add sso, no wait, write a plan for zephyr to [add two factor login] |
  can you plan out [offline mode] for tldraw | make a plan for [moving to postgres] in billing api |
  we need a plan for billing web to [redo the checkout] | prepare please a plan for [dark theme] in zephyr |
  it's a big job so have a planner plan [the api versioning] for billing api |
  draft a plan for dotfiles: [split the zshrc] | plan [a plugin system] for tldraw would you |
  think up a plan to [cut the build time] in zephyr |
  had an idea in the shower, plan [a shopping list feature] for zephyr |
  too big for one agent so plan [the billing rewrite] in billing api | let's plan [caching] for nginx conf |
  for tldraw I want a plan to [add comments] | make me please a plan for [user roles] in zephyr |
  the client asked again, write a plan for [exports] in billing web
plan_evaluate: >-
  things have changed, re-evaluate the zephyr plan | have the coordinator take another look at the tldraw plan |
  is the plan still right, think it over again | evaluate again the plan of zephyr |
  half those tasks are obsolete so rethink the plan | reassess the billing web plan pls |
  the plan needs a second look after that failure | the plan feels stale, have it looked at again |
  requirements moved, get the coordinator to reconsider the zephyr plan | sanity check what's left of the plan
plan_pause: >-
  I need the machine, pause the zephyr plan | hold the plan for a sec | put in pause the plan of tldraw |
  main is broken so stop the plan for now | paws the plan | can we park the billing web plan till I've looked |
  wait with the plan please, I must check something | freeze the zephyr plan, don't cancel it |
  zephyr plan, put it on hold, need the cpu | the plan, pause it, something's off |
  don't start any more plan tasks for now | make a pause in the plan | hang on, hold the tldraw plan
plan_resume: >-
  ok fixed it, carry on with the plan | unpause zephyr's plan | continue please the plan of tldraw |
  main's green again so the plan can go on | get the billing web plan moving again | resume the plane |
  we paused the plan earlier, start it back up | let the zephyr plan keep going | the tldraw plan, carry on with it |
  cpu's free again, unpause the plan | the plan can continue now | ok play the plan again
plan_cancel: >-
  the client dropped the feature, cancel the zephyr plan | scrap the plan it's all wrong |
  annul the plan of tldraw please | forget the whole billing web plan, abort it | kill the plan, we'll write a new one |
  cancel the, the plan, yeah | I don't want more this plan, cancel | that plan is going nowhere so call it off |
  the zephyr plan, bin it, we're not doing that | I don't want the plan any more, cancel it |
  we're abandoning that plan, kill it | cancel the plane for tldraw
plan_status: >-
  how far has the zephyr plan got | is the plan done yet I want to go home | in which step is the plan of tldraw |
  how many tasks are left on the plan | been a few hours, where's the plan at | how is going the plan |
  any failures in the billing web plan | plan progress pls | did the plan finish overnight |
  the zephyr plan, how's it going | the plan of tldraw is finished or no | any failures in the plan so far |
  how much is left of the zephyr plan
digest: >-
  just woke up what did I miss | been offline for three hours, catch me up | what happened while I was in the meeting |
  make me a summary of what is happened | fill me in, I haven't looked since lunch | give me the digest now pls |
  ketchup me up | anything happen while I was gone | ok I'm out of the cinema, what's new |
  quick recap of the morning please | bring me up to speed I've lost track | what I have missed |
  been in meetings all day catch me up | sum up the last few hours for me | what's been happening since I left |
  I slept, tell me what happened | cash me up | just off the plane, what did I miss
schedule: >-
  I keep forgetting to ask so send me a digest every morning at 8 | can I get the summary at six every evening |
  stop the daily digest, I never read it | I want receive the digest each day at 9 | move my digest to 7:30 |
  digest on weekdays only at nine pls | no more scheduled recaps | every two hours send me a digest |
  make the digest come at noon instead | set up a weekly summary for monday mornings
mute: >-
  going into a meeting, be quiet for an hour | shush until 3 I'm at the dentist |
  no notifications please I am sleeping | don't disturb me during two hours | my phone keeps buzzing, mute |
  stop pinging me for 30 min | at the cinema, silence till ten | mute yourself for a bit |
  I need to concentrate so hold the pings until lunch | be quite for an hour | make silence until tomorrow |
  baby's asleep no more buzzing | leave me alone for the afternoon | I don't want to hear anything until 5 |
  ugh too many pings mute | phone keeps going off, quiet please | not a peep for 45 minutes |
  hold everything until I'm out of this meeting | mure for an hour | I am in the church, no messages for one hour |
  interview starting, silence
unmute: >-
  meeting's over you can ping me again | ok unmute I'm out | turn on again the notifications |
  I'm awake, notifications back on | you can talk again | un mute pls | done with the dentist so let the pings through |
  stop being quiet | remove the silence please | I'm free now, start notifying me again | no need to be quiet now |
  out of the meeting, pings on | you can write me again | ok I'm done, unmute, what a day
updates: >-
  is there a newer crewcall out | am I on the latest version of this thing | check if exists a new version |
  any updates for you | I heard there's a new release, can you check | do you need updating |
  see if there's an update pls | is this bot up to date | is there a newer crewcall | exists an update of the bot? |
  been a while, check for updates
help: >-
  I'm new to this what can I say | what are the commands again I forgot | how it works this bot |
  I don't know what to ask you, help | what sort of things can you do | help pls | explain me what you can do |
  which commands exist | remind me how to use this | um what are my options here | teach me the basics |
  explain me how to use | show me what you understand | first time using this, what do I say | halp what can u do
read_on: >-
  that got cut off, read the rest | go on, read me the whole thing |
  I want to hear all of Betty's answer not just the start | continue the reading please |
  there's more right? keep reading | read me the rest I'm still walking | read all the message of Alex | red the rest |
  ok next part | sounds interesting, give me the full answer | and the rest of it? |
  don't summarise, read the whole reply | carry on reading what Cleo wrote | what else did he say, read it all |
  more of that answer please | I want the entire thing not the summary | read the test of it |
  it stopped halfway, go on reading | Betty's answer, read me all of it | and then? read more |
  read until the end please
repeat: >-
  sorry a bus went past say that again | didn't catch that | what? repeat | can you repeat please I not understood |
  one more time, it's loud here | huh, say again | I wasn't listening, what did you say | play that again pls |
  sorry, again? | my earbud fell out, repeat that last one | repeat the last thing | could you go over that again |
  tell it again please | I did not understand, repeat | siren went past, again please | what was that, I missed it |
  say that a gain | repeat, the wind is loud
voice: >-
  I'm driving now so talk to me instead of texting | in a meeting, text only please |
  stop with the voice notes they're annoying | answer me with voice always please |
  can't look at my phone, read everything out | only talk when I talk | I prefer that you write, no audio |
  hands are full so use voice from now on | no more speaking, I'm on the quiet coach |
  go back to voice only when I send voice | switch to text replies | speak your answers, I'm cooking |
  just text me from here on | I'm driving so speak to me | can't look at the screen, read everything out to me |
  kid's asleep, text only | write only, no voice please | earbuds in, talk to me from now on | test only from now on |
  please answer always with audio
away: >-
  ok I'm off to lunch keep me posted | leaving the house now, send stuff to my phone |
  I go away from the computer, write me here | heading out for a run, ping me if anything happens |
  not at my desk for the next few hours | stepping out, forward everything | right I'm out the door |
  school run, I'll be on my phone | I'm going out so send the answers here | away from keyboard, keep me in the loop |
  I am leaving the office now keep me informed | closing the laptop, use telegram |
  going for a walk, ping me with anything | off to the gym, let me know what happens |
  dog needs a walk so I'm out, keep me posted | I go outside now, send all to phone | heading out keep me posed |
  gotta run, I'll be on my phone | out for the afternoon, send things here
at_desk: >-
  ok back at my desk | I'm at the computer again so no need to buzz my phone | I am come back to the pc |
  just sat down at the terminal | home now, at the keyboard | back at my desk you can stop forwarding |
  im back at the laptop | I'm in front of the computer now | back at my deck | home again and on the computer |
  sat back down at the desk | lunch is over, I'm at the keyboard | I returned at my desk |
  I can see the terminal now, no need to forward | coffee acquired, back at my desk
mode: >-
  I don't want betty editing yet, put her in [plan mode] | let alex [accept edits] I'm tired of approving |
  switch oscar to [auto mode] pls | change Cleo in [plan mode] | he should think first so [plan mode] for him |
  put please Betty to [accept edits mode] | ok the plan's good, take Alex out of plan mode |
  back to [default mode] for cleo | oscar into [bypass permissions] it's a sandbox | put betty in plane mode |
  can you set the zephyr agent to [auto accept] | Betty, put her in [plan mode], I want to see the approach |
  make the mode of Alex [plan] | too many prompts, [accept edits] for Oscar |
  the tldraw agent, switch it to [auto mode] | put Cleo in [plan mode] no wait Alex |
  Oscar in [plan mode] please he's too eager | put Betty in, um, what's it called, [plan mode] |
  switch Oscar to the, you know, [accept edits] thing
trust: >-
  I'm going into a meeting so trust betty for an hour | stop asking me about npm test, it's always fine |
  just let oscar do what he wants for 30 min | I'm sick of these prompts, always allow that |
  give trust to Alex for two hours | don't ask me more for git status | approve everything cleo asks until 5 |
  he's only running tests, trust him for a bit | allow always this type of command |
  trust oscar for the rest of the day, I can't keep tapping | you don't need to ask me about pytest |
  auto approve alex for twenty minutes pls | thrust Betty for an hour | I don't want to be asked about pytest again |
  just let Cleo get on with it without checking with me | that kind of command is always fine, stop asking |
  you can always let it run make | from now on allow those | these prompts are killing me, trust Betty for 30 minutes |
  omg stop asking me about npm install | Oscar, trust him for an hour | rust Cleo for an hour |
  I have trust in Alex for today, don't ask
untrust: >-
  ok I'm back, stop trusting betty | oscar did something dodgy so ask me again from now on | I don't trust more Alex |
  remove the always allow on npm test | take cleo's trust away | start asking for permission again pls |
  that's enough free rein for Oscar | cancel the trust | go back to asking me about git push |
  no more auto approving for him | cancel the always allow for npm test | I want to approve things myself again |
  put the permission prompts back | Betty, stop trusting her | he nearly wiped a folder, no more trust for Oscar |
  ask me again for everything please | I'm back so you can check with me again about Cleo
commit: >-
  looks good, commit betty's changes | commit what alex did before something breaks | make commit of the work of Cleo |
  commit oscar's stuff with message [switch to vite] | ok tests pass so commit her work | can you commit for alex pls |
  comet Betty's changes | I don't want to lose that, commit Cleo's work |
  commit the login bug one's changes as [fix session expiry] | {when Alex is done} commit his work |
  save what Oscar has in a commit | commit dexter's leftovers | that looks good, commit it | Alex's stuff, commit it |
  comet Oscar's work | commit betty's no cleo's changes | before I lose it commit what Oscar's got |
  commute Alex's changes | please do commit for Betty, message is [fix redirect]
push: >-
  push betty's branch so I can see it on github | ok send alex's commits up | do the push of the branch of Cleo |
  my colleague wants to look, push oscar's work | push the zephyr plan pls | it's committed, now push her branch |
  posh Alex's branch | get Dexter's branch up to origin | {once Betty finishes} push her branch |
  push the rate limiter branch | upload to github the work of Oscar | Dexter's branch, push it up |
  so I can pull it at home push alex's branch | Sam wants to see it, push Betty's work | push oscar's no alex's branch |
  make push for Cleo | pish Betty's branch | upload the zephyr plan's branch
pull_request: >-
  betty's done so open a PR for her | make a pr out of alex's work pls |
  create please pull request for the changes of Cleo | I want the team to review it, raise a PR from Oscar's branch |
  open a pr for the zephyr plan | PR for dexter's rate limiter work | put up a pull request with what she did |
  can we get a PR open for the login bug one | open a pull requests for Alex |
  {when Cleo's finished} open a PR with her work | ok that's ready for review, open the PR |
  ok good enough open a PR with cleo's work | Alex's branch, make a PR of it |
  make please a pull request from the work of Oscar | team is waiting, raise the PR for Betty |
  PR for dexter's work pls | open a pee are for Alex | open a pull quest for Cleo
merge: >-
  reviewed it on the bus, merge betty's work | ci is green so land alex's branch | do the merge of Cleo in main |
  ok merge oscar | that's good to go, merge it | merge the zephyr plan I'm happy |
  get dexter's stuff into main finally | merge the one that did the rate limiter | marge betty's branch |
  put the work of Alex in master please | let's land what Cleo did before the release |
  {when Oscar is done} merge his work | all good, merge her changes in |
  dexter's work, merge it, it's been sitting there for days | review came back fine so merge Betty's branch |
  got the thumbs up, land Oscar's work | the zephyr plan, merge it | merge alex no betty | merger Cleo's branch |
  you can to merge the work of Oscar | I know I said to leave it but go ahead and merge Alex's work |
  tests are green so merge Betty's work | the PR looks fine so land Oscar's branch
check: >-
  before merging run the tests on betty's branch | does alex's stuff actually pass, run the checks |
  launch the tests in zephyr please | run tldraw's tests real quick |
  I don't believe him, run the test suite on Oscar's work | make the check for Cleo | run the rests in zephyr |
  can you test what Dexter did | {when Betty's done} run the tests on her branch | kick off the check for billing web |
  see whether the tests still pass in dotfiles | run the texts in zephyr | tldraw, run its tests |
  make the check for Cleo please | Betty's branch, does it pass the tests |
  not sure it builds, run the check on Oscar's work | rum the tests in dotfiles | do the tests of zephyr please
ci: >-
  is ci green for betty yet | did the checks pass on alex's pr, I want to merge | how is the pipeline of Cleo |
  pushed ten minutes ago, what's ci saying on oscar's branch | is the zephyr pr passing |
  has the build gone through for Dexter's branch | the CI of Alex is ok? | any news on her pull request |
  are the checks still running on Betty's PR | is the pr for tldraw red or green | what's the state of Oscar's PR |
  did github actions fail for cleo | is the CI of zephyr green or no | Alex's PR, did it pass | did CI finish yet |
  how did the CI run go for Betty | is see eye green for Oscar | the pipeline of Cleo passed? |
  want to merge before lunch, is ci done on alex's branch | is CO green on Betty's branch
undo: >-
  no that made it worse, undo what betty just did | alex broke the build, roll back his last turn |
  cancel the last modification of Cleo | put oscar's files back the way they were |
  that wasn't what I wanted, revert her last change | undo alex pls |
  go back one step with Betty, it was working before | return back the last changes of Oscar | role back what Cleo did |
  ugh undo that | rewind the login bug one by a turn | take back his last edits, they're wrong |
  oh god that broke the layout, roll back what Betty just did | revert what oscar just did it was fine before |
  Alex, undo his last turn | go back one step with Cleo | he renamed everything lol, undo Alex's last turn |
  cancel the last change of Betty, is bad | unto Oscar's last change
discard: >-
  that whole approach was wrong, throw away oscar's work | bin everything betty did, we're not doing that feature |
  delete all the work of Alex and his branch | I don't need dexter's branch any more, drop it | scrap cleo's worktree |
  it was only an experiment, discard his changes | throw to the trash what did Oscar |
  get rid of the rate limiter branch | none of that's usable, dump Betty's branch | discard dexter pls |
  trash all alex's changes and the worktree too | dead end, throw away everything Dexter did |
  we went another way, discard Betty's worktree | bin all of oscar's work, branch and everything |
  Dexter's branch, drop it, nobody needs it | eliminate the branch of Cleo, is not good | throw a way Alex's work
history: >-
  standup in five, what did we do yesterday | what's not merged yet | is there anything I forgot to merge |
  what we did last week | I need to write my report, what got done this week | which branches are still hanging around |
  what was I working on on friday | show me old sessions | what work is not yet in main |
  anything unmerged lying about | what did the agents do on monday | remind me what we shipped yesterday |
  what still needs landing | list what's been finished lately | what never made it into main | any loose branches |
  standup in 5, what did we do yesterday | what is not still merged | boss is asking what we got done last week |
  what did we do yesterday in zephyr | what's not marged yet | what's unmerged in zephyr |
  what have we done in billing api this week | anything not merged in tldraw
add_project: >-
  I've got an idea, make a new project called [habit tracker] | clone [https://example.com/acme/api.git] for me pls |
  create please new repository with the name [shop] | new repo, call it [playground] |
  can you pull in [https://example.com/me/site] I want to work on it | start a fresh project named [invoice parser] |
  add this repo [git@example.com:team/tool.git] | set up a project called, um, [weather bot] |
  I need an empty project, name it [spike] | here's the repo [https://example.com/x/y.git] clone it |
  weekend idea, make a new project called [bird log] | register a new repo called [docs site] |
  can you clone [https://example.com/me/invoicer.git] I need it later | new project please, the name is [recipes] |
  close [https://example.com/acme/lib.git] for me | make a new protect called [radar]
handover: >-
  betty needs to know this, send her *alex's answer | give *cleo's findings to oscar |
  pass to Betty the answer of *Alex | forward what *oscar said to cleo pls | tell Betty what *Cleo found |
  *Alex worked out the cause, hand his answer to Cleo | send *betty's reply over to alex and have him [implement it] |
  show oscar what *Dexter wrote | share the result of *Cleo with Alex |
  can you get *Oscar's summary to Betty, she's blocked on it | copy *alex's last answer to the zephyr agent |
  {when Alex is done} send *Alex's answer to Betty | forward what *Cleo said to Alex, it affects him too |
  the answer of *Oscar, give it to Betty | send *Alex's answer to Cleo, she's waiting on it |
  *Betty found the bug, pass that to Oscar | give *oscar's reply to alex, thanks | sent *Cleo's answer to Betty |
  send *Alex's answer to Oscar no Betty | pass *Betty's notes to Cleo, I'm too lazy to retype
notify: >-
  I'm going to mute but tell me when alex is done | ping me when betty finishes I need to deploy after |
  advise me when Cleo has finished | let me no when oscar's done | give me a shout the second she's finished |
  notify me please when the work of Alex is complete | I want to know as soon as the login bug one finishes |
  when oscar's through, buzz me | lmk once cleo wraps up | tell me when he's done, I'll be in the garden |
  buzz me when alex no when oscar finishes | heads up when Cleo's turn ends please | Betty, tell me when she's done |
  say me when Oscar finish | I'm off to nap, wake me when alex is finished | inform me when Cleo will be ready
remind: >-
  I'll forget otherwise so remind me {at 4} to [check the deploy] | remind me {in 20} to [look at betty's pr] |
  remember me {tomorrow} to [merge the branch] | {in an hour} ping me about [the migration] |
  set a reminder {for 6pm}, [call Sam] | remind me to [rotate the keys] {on friday} |
  nudge me {in half an hour} to [check on Oscar] | can you remind me {tonight} that [the cert expires] |
  rewind me {in ten minutes} to [kill Alex] | don't let me forget to [push] {at five} |
  brain like a sieve, remind me {at 2} to [look at the logs] | remind me {in ten no twenty minutes} to [check ci] |
  remind to me {after one hour} to [see the tests] | remind me {tomorrow morning} about [the invoice thing]
queue: >-
  what have I got lined up for betty, I lost track | is anything still waiting to go to alex |
  which messages are in the queue | did I already queue something for Cleo | what's scheduled for later |
  show me oscar's queue pls | what's in the cue for Betty | what did I line up for tonight |
  anything pending to be sent | what is waiting for Alex after this | Oscar, what's he got waiting |
  I sent a bunch, what's still queued for alex | how many messages wait for Betty
unqueue: >-
  oops wrong agent, scratch that last message | don't send what I just said to betty |
  cancel the last message that I sent for Alex | I changed my mind, take that last one back |
  remove the thing I queued for oscar | forget that last prompt it was wrong | unsend that |
  pull my last message to Cleo, she already did it | drop the last thing in the queue | call off the thing I scheduled |
  forget the last thing I told Betty | strike what I just said to her | typo in that, take the last message back |
  annul my last message please | scratch that last massage | wrong person, unsend it
budget: >-
  don't let alex go over ten bucks | betty's expensive so cap her at $5 | put a limit of 20 dollars to Oscar |
  give cleo half an hour max then stop her | cut him off at fifteen dollars I'm not made of money |
  maximum one hour for Alex | stop Betty if she goes past eight dollars | oscar gets 3 dollars and that's it |
  set a budget on the login bug one, ten dollars | I don't want Cleo spending more than twelve dollars |
  limit alex to 40 minutes pls | give Oscar 30 minutes max then cut him off | Alex, cap him at five bucks |
  money's tight so stop Betty at $4 | for Cleo maximum ten dollars please | cut oscar of at six dollars
hosts: >-
  is the build box up, I can't ssh in | which machines can you reach right now | the gpu box is online? |
  what servers do I have connected | we had a power cut, are the machines back | can you see buildbox | list hosts pls |
  which computers are available for the agents | is the gpu box still down | the server is working or no |
  where can agents run | buildbox, is it up | router rebooted, can you still reach the gpu box |
  the machines are all ok? | is the build fox up
kill+create: >-
  kill betty and start a fresh one on zephyr | Oscar's hopeless, close him and get a new agent going in tldraw |
  close Alex and after open new agent for billing web
interrupt+tell: >-
  actually stop Cleo and have her [use a flag instead] | wrong file, stop alex and tell him [it's in utils] |
  interrupt oscar then ask him [what he's doing] | stop her and tell her to [revert that]
deny+tell: >-
  no deny that and tell him to [use the staging db] | reject it, and tell Oscar [he doesn't need sudo]
commit+push: >-
  commit and push betty's work | looks fine, commit alex's changes and push them |
  commit Oscar's stuff then push it pls
push+pull_request: >-
  push cleo's branch and open a pr | ok push Betty's work and then make a pull request
compact+tell: >-
  compact alex and then tell him to [carry on with the refunds] |
  she's nearly full, compact Betty and ask her to [continue]
approve+mute: >-
  approve that and then be quiet for an hour | let oscar go ahead, and mute till 3
merge+kill: >-
  merge betty's work and close her | all good so land Alex's branch then kill him
resume+tell: >-
  bring dexter back and ask him [why he chose redis] | reopen Dexter and tell him to [add tests]
status+usage: >-
  what's everyone doing and how much have I spent | status and usage pls
clarify: >-
  he's useless, kill Marcus | start an agent pls I'm in a hurry | I need a new agent for the, the thing |
  tell Jonathan to rebase, he's behind | shut down the billing api agent it's done | what did Samantha say I missed it |
  new agent on billing please | ok so tell Alex | can you change Betty's model she's slow | start one on moonbase |
  show me Gregory's screen would you | I want to send a message to Cleo | bring back Winston I need him |
  run the plan for billing | make a new project | get me a reviewer | compact the billing agent it's full |
  remind me to stretch
none: >-
  I nearly killed betty by accident lol | don't merge alex's stuff yet I haven't read it |
  did you already push oscar's branch | should I compact cleo do you think | sorry that was meant for my wife |
  hang on the train's coming | Betty did a really nice job on that | if oscar asks again I'll just deny it |
  I merged that one myself yesterday | no don't stop her she's nearly done | what happens if I discard a branch |
  I was going to kill Alex but he's fine now | my boss wants to stop the project | please not close Betty |
  I have not approved nothing | why did you interrupt Cleo | ugh this traffic | I don't trust this weather |
  I'll commit to that next week | we pushed the meeting to three | the lanes merge after the bridge |
  can't undo a haircut | ok cool thanks | let me think about it for a bit | Alex is so slow today |
  is it safe to merge while he's working | I told Oscar to stop already | never trust an agent with prod |
  maybe later I'll start one for zephyr | who killed dexter | one coffee please, no sugar |
  I wouldn't push that if I were you | was it you who cleared Betty | don't tell Alex anything yet |
  there's no need to undo anything | I think Cleo said something about it | tldraw is such a big codebase |
  zephyr was my first project | I'm not going to approve that without reading it |
  yesterday Oscar opened a PR by himself | hmm | where was I | no wait |
  do not throw away Betty's work whatever you do | I used to run the plan by hand | he is a good agent |
  it's raining again | nearly home | that reminds me of something | the queue at this cafe is insane |
  my budget for the holiday is gone | haha Betty is funny | kill Oscar, no wait, don't |
  merge Alex's work if the tests pass | I hope Cleo finishes soon | would it help to switch Betty to Opus |
  did I mute you | I am not sure to kill Alex or no | thank you very much for the help | sorry my english is not good |
  Oscar and Betty are my best agents | good night | that's what Alex said too | we'll see what Betty comes up with |
  I already checked the diff, it's fine | was thinking of switching Betty to opus but nah | I didn't say kill Alex |
  not merging anything on a friday | Priya merged her own PR this morning, classic | I never said to push |
  I wasn't asking you to stop Oscar | almost told you to discard it lol | Alex pushed that himself didn't he |
  no way I'm trusting Oscar after that | did Betty get killed or did she crash | I'd merge it but I haven't read it |
  thought about undoing it, decided not to | CI is so slow these days | the tests in zephyr are slow |
  Oscar is on opus I think | Betty changed a lot of files | my laptop needs an update | you're a great help |
  tell the plumber to come at noon | we should maybe think about a plan for zephyr someday |
  let's hold off on starting an agent for tldraw | keep Betty alive, don't end her |
  Cleo tends to write long commit messages | Alex and Oscar make a good pair | haha classic oscar |
  don't send that to Betty | when did Alex last get compacted | I was about to approve but the phone died |
  is good that Betty finished | yesterday I have killed Oscar by error | no need of merge now |
  I will maybe commit it tomorrow | sorry, pocket dial | not you, the dog | can't talk, driving | oh nice |
  that's what I thought | my manager merged the teams | I have to push the pram up this hill | he never stops talking |
  nobody asked you to clear him | I repeat, do not kill Alex | no, I repeat, don't merge it |
  don't forward that to Alex | do not send this to Cleo | Alex's diff is huge | Oscar's terminal looks weird |
  I was thinking of killing Betty but no | thought about pushing it but nah | not pushing anything today |
  not approving that blind | I considered closing Alex but he's nearly there | we talked about merging Betty's work |
  I keep thinking about stopping the plan | thought of compacting Cleo, probably not needed |
  killing Oscar would be a shame | pushing Alex's branch can wait | I regret discarding Dexter's work |
  I'm against trusting Oscar for now | stopping Betty was a mistake | Oscar is really good at css |
  Betty seems happier on Opus | Alex has been great this week | Cleo writes better tests than I do |
  Oscar and I disagree about tabs | Alex was quick today | Betty never complains | Cleo reminds me of my old intern |
  Dexter did that last month | Oscar likes his semicolons | Alex really loves refactoring |
  our company hired a researcher | my sister is a tester | the new developer starts on Monday |
  I used to be a code reviewer | my wedding planner called | was Betty ever cleared | has Oscar been interrupted today |
  did the plan get cancelled by mistake | who pushed that | did I already trust Cleo | when did we merge that |
  why was Alex killed | don't commit Cleo's stuff yet | please don't open a PR for that | no need to run the tests |
  don't undo anything | I don't want a reminder | do not clone anything | let's not push today | no don't merge |
  never discard Betty's branch | don't put Alex in plan mode | I'm not asking you to mute | don't bring Dexter back |
  what would merging Oscar's branch do | would undoing that lose the tests | is it risky to trust an agent |
  what does discard actually delete | can a push be taken back | how long does compacting take | is plan mode any good |
  does a PR need a description | suppose I killed Betty, what then | imagine Alex pushed to main |
  I already committed it by hand | I pushed it from my laptop | my colleague opened a PR | I undid it myself |
  I threw away my old keyboard | I cloned that repo years ago | I approved his holiday | the bank declined my card |
  we ran out of milk | history was my worst subject | the host of the party is late | what a nice voice |
  zephyr is getting big | tldraw has a lot of open issues | I love working on dotfiles |
  billing web is the client's favourite | nginx conf scares me | the zephyr demo went well | lunch first |
  be right back | hold on, doorbell | oops wrong chat | love you too | see you at six | long day, huh |
  thanks Betty was great
prompt: >-
  ok so the problem is that the token refresh happens after the request is sent, move it before |
  no I don't want a new class for that, just a function |
  hmm that's not quite right, the list should be sorted by date not name | let's do 2 and 3, skip 1 |
  wait why did you change the signature? put it back | that works. now do the same for the delete endpoint |
  can you explain what the second query is for | I ran it and got a KeyError on line 40 | yeah go with the simpler one |
  before you do that, check whether anything else imports it | don't add comments like that, they just repeat the code |
  the tests pass locally but not in CI, figure out why | ok commit that and move on to the next item |
  what's the difference between the two approaches | let's hold off on the migration for now |
  update the docs to match | now let's look at the session list, it's too slow with 1000 sessions |
  is that really needed? seems like dead code | stop, you're overcomplicating this |
  nope, still broken, same stack trace | make the error message say which file failed | I'd rather keep the old name |
  review the diff against main and tell me what's risky | what's left in phase 2 | alright start on the next chunk |
  take a look at the failing job and tell me what you think | the other agent already did that part, check its work |
  give me three options for the name | show me what the output would look like | tell me how you'd test this |
  write it up in the design doc | does the resume command still work after this |
  the agent list should show the project name too | when the user presses escape it should go back |
  if the file doesn't exist create it | after that, run the formatter | once that's done update the changelog |
  how does the watcher know when a session ends | let's talk about the cache before writing anything |
  the status line should say how many are left | why is it taking so long | ok I pushed, check the PR comments |
  resolve the conflicts and keep our version of the lockfile | what would the commit message be |
  which of these matter most | do we have tests for the empty case |
  remove the fallback, we don't support that version | sounds right, go | great, next | fine, but log a warning |
  yes to 1, no to 2 | hmm I don't love it, what else could we do | let me try it, one sec | ok that fixed it |
  I changed the config by hand, reread it | you forgot the windows path |
  put that in a helper and use it in both places | are there any other places with the same bug |
  how confident are you | walk me through the flow from the click to the db | keep the flag hidden | now the readme |
  start with the smallest change that works | list what you changed and why | don't do anything yet, just tell me |
  plan the refactor first, no code | is it done? | check it again, I restarted the server |
  use the same pattern as the other providers | the model should be configurable | add codex support too |
  gemini needs the same fix | claude code writes those files to a different folder | let's move on to the cleanup |
  summarize where we are so I can start a new session | pick up where you left off |
  the plan is missing the rollback step | mark step 3 as done in the plan | that's out of scope, note it and continue |
  drop the second one | kill the background job you started | clear out the temp files when you're done |
  merge these two tests | push the validation down into the model | what did the linter say |
  what did that command print | read the issue and propose a fix | look at the screenshot, the padding is off |
  the help output is missing the new flag | how much work would it be to support both | how many files does that touch |
  what's the cost of doing it lazily | tell me more about option two | remind me what we decided about ids |
  let me know which you prefer | ask me before deleting anything | send the request with the auth header |
  give the button a label | have the function return early | get the count from the db instead |
  make it so the user can cancel | we should probably pause polling when the tab is hidden |
  I approve of the approach but not the naming | allow both spellings | it should stop at the first error |
  everything else looks good | all of them | none of those | the first | b | 3 | y | do it all | and the tests? |
  so what now | anything I should check by hand
