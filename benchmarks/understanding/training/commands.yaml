# Model-written and model-labelled ways to say each command, beyond those in the labelled sets. A bar ends each one.
create: >-
  I need a pair of hands on zephyr | get somebody onto tldraw | can we have one more claude in dotfiles |
  zephyr has nobody on it, fix that | make for me one agent in the project zephyr |
  open new session for nginx conf pls | spin up and agent for zephyr | kindly arrange one agent for tldraw |
  start a codex agent for zephyr | gemini agent on dotfiles please | fire up codex in tldraw |
  new gemini in billing web to redo the navbar | start an agent on the build box for zephyr |
  put a codex on nginx conf on buildbox | fix the invoice rounding test in billing api | in zephyr, fix the login test |
  zephyr: bump the dependencies | in billing api, the rounding test is failing, can you fix it |
  the footer is broken in tldraw, can someone look at it | add a dark mode to billing web |
  can you update the readme in dotfiles | bump the node version in zephyr |
  someone needs to look at the memory leak in tldraw | please add rate limiting to billing api |
  write tests for the parser in zephyr | for dotfiles clean up my zshrc | over in nginx conf turn on gzip |
  refactor the auth module in billing api | figure out why the zephyr build is slow | remove the dead code from tldraw |
  rename the config keys in the zephyr repo | upgrade react in billing web | investigate the 502s in nginx conf |
  get the lint errors in zephyr sorted | I need the docs updated in tldraw |
  there's a bug in zephyr where login hangs, fix it | the tldraw export button does nothing, get someone on it |
  migrate zephyr to postgres | could somebody tidy the helm charts in kubeflow ops |
  implement csv export for billing web | zephyr needs a changelog, write one | debug the flaky upload test on tldraw |
  look into the timeout errors in billing api | I want to begin working in zephyr with a fresh claude |
  throw another body at tldraw | create one more for dotfiles | stat an agent for tldraw | lunch an agent in zephyr |
  is possible to have new agent for billing web | let's have a go at zephyr with a new agent |
  tldraw, new agent, add retries | Start a Codex agent for tldraw. | Start an agent for zephyr on the build box. |
  In zephyr, [fix the failing test]. | [Add a dark mode to billing web]. |
  Start a Gemini agent in dotfiles and have it [tidy the aliases]. | {Tomorrow at nine}, start an agent for zephyr. |
  Launch an agent on gpu-box for tldraw. | [Update the dependencies in nginx conf].
kill: >-
  we're finished with Alex, get him gone | Betty can be let go | no use for Oscar now get rid of him |
  Cleo is not needed more, close her | end of the line for Alex | please make Betty to exit | take Oscar off the crew |
  I want to close the session of Alex | Betty's had it, put her down | curtains for Oscar | send Cleo home |
  do the needful and terminate Alex | you can switch Betty off now | finish with Oscar and close it |
  close every agent we have | Alex is surplus, remove him | shit down Betty | kill of Oscar |
  free up Alex's slot, end him | wrap up Betty's session for good | off with Oscar |
  I'm through with Cleo, bin the session | everyone can go home, close them all | turn off the agent Betty |
  eliminate the agent of zephyr | bye bye Alex, close him | we don't need Betty running anymore |
  Oscar's session can be ended | get Cleo off my list, kill her | shut her down | close him out | exit Betty's claude
context: >-
  how stuffed is Alex's window | is Betty about to run out of room | how much memory has Cleo still |
  Oscar's token situation | who is nearly full | how much space remains in the context of Alex |
  is anyone close to compacting | what percentage is Betty on | does Cleo need a compact yet |
  how much can Alex still fit | tell me the context numbers | how deep into her window is Betty |
  how many tokens left for Oscar | how heavy is Alex's conversation | check contest on Betty |
  is Oscar's head full yet | context levels all round | how much room does everybody have | is she running low |
  how close is he to the top of his window
status: >-
  what's the crew up to | anything I need to deal with | is Betty still at it | how goes it with Alex | who's stuck |
  where are we with everything | give me the picture | what is the situation of the agents | is Oscar alive |
  what's Cleo busy with | did Alex finish | Betty is finished or not | what did I ask Betty to do |
  what's Oscar's task | who is free | is anybody waiting on me | how's everyone getting on | any movement from Alex |
  what's happening with Betty | is he still going | quick look at who's on what | has Cleo got anywhere |
  is everything ticking over | who's hit a limit | see if Betty's done | Alex still chewing on that |
  what are they all doing | tell me how it is going with Oscar | is anyone idle | what's Betty supposed to be doing |
  are we all good | who needs a hand | any sign of life from Oscar | how far has Alex got | what is doing Betty now |
  state of the union | remind me what Alex is on | is she blocked on something | run me through the agents |
  how many agents are up
start: >-
  get the coordinator going | wake everything up | let's open shop | power the system back on |
  put the coordinator to active | make the system to start | morning, bring it all online | start the whole thing up |
  turn crewcall on | coordinator up please | I want the system running | boot everything | get the machinery moving |
  activate the coordination
stop: >-
  shut it all down | take the coordinator offline | we're closing shop, stop the lot | power off the whole system |
  make the system to stop | turn crewcall off | bring everything to a halt | I want everything stopped now |
  coordinator down | switch the whole operation off | put the coordinator to stopped |
  wind the system down for the night | stop the whole show | close all the system
tell: >-
  hey oscar the footer is broken | bump the version please betty | add a test for that, Alex |
  can you rebase on main Betty | Cleo the build is red again | oscar you forgot the migration |
  use the staging keys Alex | run the linter please Oscar | alex pls update the lockfile |
  say to Betty that she must fix the import | inform Cleo the api changed | I want Alex to add logging |
  get Betty to write it up | Oscar should really use the cache there | could you ask Cleo whether the tests pass |
  pass on to Alex that I'm happy with it | beg Betty nicely to rebase | have a word with Oscar about the naming |
  Betty needs to know the deadline moved | tell to Alex to make the tests | explain to Cleo that we use tabs |
  yo betty try the other branch | ok alex go with option two | that's the wrong file Oscar |
  don't touch the schema Cleo | write the changelog too betty | why is the build failing Alex |
  betty why did you delete that | tell everyone to commit their work | let all the agents know main is frozen |
  everybody, rebase on main | ask them all to wrap up | message for Alex, the key is in the vault |
  fix the typo in the header will you Oscar | make sure Betty updates the docs | see that Alex adds a test |
  Cleo has to revert the last commit | tell Betty to push her branch | have Alex merge main in |
  ask Oscar to open a PR | betty can you squash those commits | give Alex a nudge to finish the readme |
  say hi to Betty | request Cleo to kindly check the logs | and Oscar also needs to handle nulls |
  {When Alex finishes}, tell *Betty to [run the tests]. | {At six}, ask Cleo to [write a summary]. |
  {Once the limit resets}, tell Oscar to [continue]. | Tell everyone to [commit their work]. |
  Tell the one on the login bug to [add a test]. | {In an hour}, tell Alex to [stop and summarise]. |
  {Every morning at nine}, ask Betty to [check the logs]. | {After Cleo is done}, have *Oscar [review her work].
approve: >-
  yeah that's fine let him | it's safe, approve it | okay so I looked and it's, yeah it's fine, approve it |
  Oscar can have it | give Oscar what he's asking for | I accept the request of Oscar | wave that one through |
  sure, he may run it | that command is harmless, allow | say yes to Oscar | Oscar's request is okay by me |
  let it happen | permission is given | sign that off | Oscar is waiting, let him through | approve the thing he wants |
  I give the permission | fine by me, grant it | thumbs up for Oscar's command | hit allow |
  press yes on the permission | improve the request | go ahead and okay Oscar | allow it this once |
  his plan looks right, approve | yes to Oscar's request | he can go ahead | click approve for me
deny: >-
  no way, he's not running that | that's dangerous, block it | Oscar can't do that |
  I don't accept the request of Oscar | tell the permission no | refuse him | not a chance, reject | hit deny |
  don't give him permission | that's a hard no on Oscar's command | knock that request back | no permission for this |
  he shouldn't be allowed to | turn it down | say no to that command | absolutely not, deny Oscar |
  I'm not allowing that, reject it | don't let that through | shoot that one down | press no on the permission |
  Oscar's request is a no | don't allow
interrupt: >-
  she's editing the wrong folder stop her | he's in the wrong file, stop Alex | Cleo, stop | Betty stop right now |
  whoa Oscar hold it | make Alex stop what he's doing | get Betty to pause | cut Oscar off before he breaks it |
  hit the brakes on Cleo | stop him stop him | halt Alex a second | break Betty out of that loop | interrupt everyone |
  stop all the agents mid turn | freeze everybody | Alex must stop immediately | abort what Oscar is doing |
  please make a pause to Betty | cancel Cleo's current turn | pull Alex up, he's off track | yank Oscar out of it |
  hold Betty there | break off what Alex is doing | stop her but don't close her | escape on Betty |
  I need Alex to stop for a moment | put a stop to what Cleo's doing | don't let Betty continue, interrupt |
  hands off the keyboard Oscar
read: >-
  what was Alex's answer | what did Betty come back with | let me hear Cleo's reply | what has Oscar answered |
  read out the last thing from Alex | I missed what Betty said | what's Cleo's verdict | what did he tell |
  show the response of Oscar | Betty's last words please | what did Alex conclude | play me her answer |
  did Cleo reply, what was it | what was the message from Oscar | what is Alex saying | bring up Betty's reply |
  what did she find | repeat what Oscar said | give me Alex's last message again | how did Cleo respond
screen: >-
  let me look at Alex's terminal | what's on Betty's screen | send a photo of Cleo's console |
  I want to see what Oscar sees | grab his pane | picture of the terminal of Alex | show me her scream |
  what does Betty's window look like | give me eyes on Oscar | capture Cleo's tmux | make a screenshot from Alex |
  can I peek over Betty's shoulder | what's showing in Oscar's terminal
diff: >-
  what has Alex been touching | which files did Betty mess with | show me the changes of Cleo |
  what's different in Oscar's tree | let me review Betty's work | what did he do to the code | how big is Alex's diff |
  what did Betty change in setup.py | show me Alex's changes to src/main.py | diff of README.md for Cleo |
  what has the zephyr plan changed | show me the diff for the tldraw plan | what did Dexter change |
  what modifications made Oscar | walk me through her edits | what code has Cleo written |
  let me see the patch from Alex | did Betty edit anything | what's Oscar got so far in git
compact: >-
  Alex is getting full, squeeze him | shrink Betty's conversation | make the compact on Cleo |
  boil Oscar's history down | free some room in Alex's window | compact everyone | compact all the agents |
  summarise Betty's context so she has space | Cleo could do with a compaction | do a compact for him |
  compress the memory of Oscar | slim her context down | run the compact thing on Alex | contact Betty's context down
clear: >-
  wipe Alex's memory | Betty should start from zero | reset the conversation of Cleo | blank slate for Oscar |
  make him forget all of it | empty her context completely | start Alex over with nothing in his head |
  new conversation for Betty | flush Cleo's history | erase the chat of Oscar | give him a clean sheet |
  let Betty begin again from scratch | slash clear on Alex | Cleo needs a fresh start
model: >-
  get Alex onto opus | Betty would be better on sonnet | use haiku for Cleo, it's cheaper |
  change the model of Oscar to opus | give her the opus brain | put Alex with sonnet | bump him up to opus |
  Opus suits Betty | drop Cleo down to haiku | I want Oscar running sonnet | swap her over to haiku |
  make Alex an opus | sonnet is enough for Betty, switch her | move Oscar back to the default model
usage: >-
  how much have I burned today | am I near the cap | what's this all costing me | how much quota remains |
  when does my limit reset | how much money we spent | what's the bill looking like |
  how much of the subscription is gone | are we going to get rate limited | how many dollars so far |
  what's left of the weekly allowance | have I got much left this week | show the consumption |
  how close to the five hour limit | what did today cost | is my plan nearly used up | tell me the spend |
  how much is left in the tank
focus: >-
  put me through to Alex | I want to speak only with Betty | everything from now goes to Cleo |
  let me chat with Oscar for a bit | connect me with her | stay on Alex | lock me onto Betty |
  I'd like to dictate to Cleo | switch me over to Oscar | direct all further messages to Alex |
  let me deal with Betty directly | open a line to him | Cleo gets all my messages now | give me Oscar on the line
unfocus: >-
  I'm done with talking to Alex | take me off Betty | back to the main chat | stop sending my words to Cleo |
  let go of the focus | enough with Oscar, back to commands | hang up on Alex |
  I don't want to speak with Betty any more | leave the conversation with her | come out of the direct line |
  no more focus | get me back to you | that's all for Cleo, unfocus | disconnect me from Oscar
adopt: >-
  there's a claude already running in zephyr, take it on | grab the session I left open in tldraw |
  follow the claude I started by hand | hook onto my terminal session in dotfiles |
  take over what's running in nginx conf | I opened a claude myself in zephyr, add it to the crew |
  attach to the existing session | bring my desktop session under your wing |
  start tracking the one that's open in billing web | connect with the claude which already runs
resume: >-
  I need Dexter again | get Dexter back in here | wake Dexter from the dead | reopen the session of Dexter |
  Dexter should come back | restore him | make Dexter to return | un-kill Dexter | bring everyone back |
  resume all the agents | pick Dexter's conversation back up | I closed Dexter too early, bring him back |
  fire Dexter back up | can we have Dexter again | continue the old Dexter session | revive them all
projects: >-
  what repos do you know | which codebases are set up | where can I start agents | what are my projects called |
  give the list of projects | what can we work on | name all the repositories | what projects exist |
  which folders have I added | remind me of the repo names | how many projects do I have
teammate: >-
  get a reviewer to go over the auth code | I want a GLM tester on the upload flow in zephyr |
  have a researcher dig into queue libraries | a coder should add the export flag in tldraw |
  ask glm planner for break down the migration | put a tester on the checkout tests |
  need a second opinion from a reviewer on the cache | send a researcher off to compare ORMs |
  let a glm coder write the script | reviewer, look at the last commit in dotfiles | can a planner sketch the rollout |
  give the tester this: cover the parser | I'd like a GLM researcher finding out about webauthn
teammate_cancel: >-
  call off the reviewer | the tester can stop | never mind the researcher | I don't need the planner any more |
  abort the glm job | kill the coder teammate | stop the work of the reviewer | pull the tester off it |
  drop that research task | forget the glm review | cancel whatever the teammate is doing |
  the researcher is taking ages, scrap it
fetch: >-
  I want to see Alex's package.json | send over src/app.py from Betty | get me the Makefile of Cleo |
  can I have Oscar's notes.md | download report.pdf from Alex | give the file config.yaml of Betty |
  let me read Cleo's README.md | attach her setup.py | shoot me Oscar's Dockerfile |
  pull docs/plan.md out of Alex's project | I need the .env.example that Betty has
plan_run: >-
  get the zephyr plan underway | set the tldraw plan going | work through the plan in dotfiles |
  make the plan of zephyr to run | time to execute the nginx conf plan | let's do the billing web plan |
  go on the zephyr plan | start on the tasks in the tldraw plan file | launch plan for kubeflow ops |
  the zephyr plan is ready, run it | put the crew on the dotfiles plan
plan_write: >-
  I need a plan for adding sso to zephyr | draft a roadmap for tldraw to support touch |
  plan out the postgres move in billing api | can you prepare plan for refunds in billing web |
  work out a plan for zephyr: offline mode | make me a plan file for dotfiles about the nvim config |
  break the search feature into a plan for tldraw | write down a plan to split the monolith in zephyr |
  let's plan caching for nginx conf
plan_evaluate: >-
  have another think about the zephyr plan | is the plan still the right one | get the coordinator to reconsider |
  look over the tldraw plan again | the plan needs rethinking | evaluate again the plan of dotfiles |
  things changed, reassess the plan | make the coordinator think it through once more |
  sanity check the remaining plan | second look at the zephyr plan please
plan_pause: >-
  hold the zephyr plan for now | put the plan on ice | make a pause in the plan | let the tldraw plan sit |
  don't start any more plan tasks | freeze the plan where it is | the plan should wait |
  take a break from the dotfiles plan | suspend the running plan | stop the plan for a moment | park the zephyr plan |
  paws the plan
plan_resume: >-
  get the zephyr plan moving again | the plan can go on | take the tldraw plan off hold | continue again the plan |
  unfreeze the plan | let the plan roll again | pick the dotfiles plan up where it stopped |
  back to the zephyr plan, unpause | restart the paused plan | play the plan again | okay the plan may proceed
plan_cancel: >-
  give up on the zephyr plan | the tldraw plan is dead, scrap it | throw the plan out |
  I don't want the plan any more, cancel | annul the plan of dotfiles | pull the plug on the plan |
  call the whole zephyr plan off | we're abandoning that plan | end the plan for good | bin the running plan |
  stop the plan permanently
plan_status: >-
  where has the zephyr plan got to | how many tasks are left in the plan | is the tldraw plan done |
  how it goes the plan | what step is the plan on | any progress on the dotfiles plan | is the plan stuck |
  how much of the plan remains | give me the state of the zephyr plan | did the plan finish | which plan tasks failed |
  how's that plan coming
digest: >-
  what went on while I was gone | bring me up to speed | I've been offline, what's new |
  give me the rundown since this morning | what have I lost | anything happen while I slept |
  sum up the last few hours | tell me what is happened | fill me in | the short version of what I missed |
  give me the news | what's been going on since I left | recap please | I was in meetings, what did I miss |
  clue me in
schedule: >-
  I want a digest each morning at seven | summaries on weekdays at nine please | move my digest to six pm |
  no more daily digests | send the recap all the days at 19:00 | stop the scheduled summary | digest twice a day |
  make the digest come on Fridays | catch me up every evening at eight | change the digest time to noon |
  turn the morning briefing off | I'd like the roundup every two hours
mute: >-
  leave me alone for an hour | no pings until three | I need silence for thirty minutes |
  don't bother me this afternoon | stop buzzing me | keep quiet till tomorrow | make silence please | shush for a bit |
  hold everything until I'm out of this meeting | I don't want notifications now | go dark for two hours |
  my phone keeps going off, quiet | zip it until lunch | not a peep for 45 minutes | give me some peace |
  snooze the alerts
unmute: >-
  you can talk again | pings back on | I'm out of the meeting, notify me again | end the quiet |
  let the notifications through | activate again the alerts | okay you may disturb me | lift the mute |
  start buzzing me again | I want my pings back | no need to be quiet now | sound on | quiet time is over |
  release the held messages
updates: >-
  is there a newer crewcall | are you out of date | any new release | do I need to upgrade you |
  look if exists a new version | am I running the latest | see if an update is out |
  has a new build of the bot shipped | check your version
help: >-
  what am I able to say here | how does this thing work | I don't know the commands | show me what you understand |
  what are my options | explain me how to use | list your commands | what are you good for | I'm lost, what can I ask |
  give me a cheat sheet | teach me the basics | which things you can do
read_on: >-
  read me all of it | go on reading | I want to hear the full answer | the rest please | keep reading |
  and the next part | read Betty's whole answer | give me the long version | don't stop, read it all |
  what's the rest of it | read the complete message of Alex | carry on with her answer |
  let me hear everything Cleo wrote | more of that answer | finish reading it | read it out in full |
  I want the entire thing not the summary | continue to read | read the remainder | what comes after that, read on |
  speak the whole reply | next bit | is there more, read it | tell me the rest of what Oscar said | read it to the end |
  hear the rest of Alex's reply | the whole answer out loud please | Read me the full answer. |
  Please read the rest of Betty's reply. | Keep going with the answer. | Continue reading. |
  Can you read the whole message out? | Read the next part, please. | Let me hear the rest. |
  Read Alex's answer in full. | I'd like to hear the whole thing. | Read out the rest of what Cleo said. |
  What's the rest of the answer? | Read me everything Oscar wrote.
repeat: >-
  sorry what was that | I didn't catch that | once more please | say it again | can you repeat | come again |
  a truck went by, say that again | play that back | what did you just say | repeat please the last | again please |
  I missed that, one more time | run that past me again | didn't hear you | could you go over that again |
  replay the last message | tell it again | pardon | I zoned out, repeat that | read that last bit again | say again |
  what was that last part | Could you say that again? | Please repeat the last message. | Sorry, I didn't hear that. |
  Repeat that, please. | What was that again? | Say the last thing again. | Can you repeat what you just said? |
  One more time, please. | Read that again. | Say that one more time.
voice: >-
  answer me out loud from now on | I can't look at the screen, speak your replies | voice replies please |
  always send voice notes | use audio for everything | talk to me, don't write | I'm driving so speak to me |
  read everything aloud | no more voice notes | just write to me | stop talking out loud | text replies only |
  I'm in a library, no audio | answer only with text please | turn the voice off | quit sending audio |
  I prefer written answers | don't speak, type | only use voice when I do | speak only if I speak first |
  reply the same way I ask | voice when I send voice, text when I type | match whatever I use |
  talk back only when spoken to | switch voice on | respond always by voice message |
  Please reply by voice from now on. | Only send me text. | Stop sending voice messages. |
  Always answer with a voice note. | Use voice only when I speak to you. | Switch to voice replies. |
  Turn off voice replies. | I'd rather read than listen. | Speak to me from now on. | Reply in text, please. |
  Only speak when spoken to. | No voice notes, please. | Read your replies out loud. | Go back to text.
away: >-
  I'm off out, send it all to my phone | leaving the desk now | stepping away, keep me in the loop |
  going for a walk, ping me with anything | I'm not at the computer any more | afk for a while |
  I go out now, inform me on the phone | heading to lunch, keep me updated | I'm on mobile from here |
  forward things to my phone | walking out the door, keep me posted | I'm away from the keyboard | switch to away mode |
  leaving the office, message me here | I'm heading out | I'll be out for a bit so send me everything |
  closing the laptop, use telegram | off to the gym, let me know what happens | I'm leaving now | mark me as away |
  everything to the phone please | I'm stepping away from my desk. | I'm going out for a while, keep me updated. |
  Send all updates to my phone. | I'm leaving now, so message me with anything new. | I'll be away from the computer. |
  I'm heading out for lunch. | Forward everything to my phone while I'm out. | I'm on the move, keep me posted. |
  I'm off, keep me in the loop. | I'm leaving the office.
at_desk: >-
  I'm at my desk again | back at the keyboard | I'm sitting at the computer now | just got back to the terminal |
  I am returned to my desk | I'm at the laptop, no need to ping my phone | desk mode |
  back in the office at my machine | stop forwarding to my phone, I'm here | I'm in front of the screen again |
  no longer away | I'm back at the pc | sat back down | home again and on the computer | I can see the terminal now |
  turn off away mode | I'm back at the terminal. | I'm at my computer now. | I've returned to my desk. |
  Back at my keyboard. | I'm back, you can stop sending things to my phone. | I'm sitting at my desk again. |
  I'm home and at the laptop. | I am back at my machine.
mode: >-
  put Cleo in accept edits mode | switch Cleo to plan mode | let Alex auto accept edits |
  Betty should only plan for now, plan mode | change the permission mode of Oscar to auto | take Alex out of plan mode |
  bypass permissions for Betty | set her back to default mode | Oscar into auto mode | give Cleo yolo mode |
  turn on accept edits for Alex | I want Betty in read only mode | make the mode of Alex plan |
  flip him to normal mode | plan mode for Oscar | manual mode on Cleo please | have Betty go into planning mode |
  move Alex over to auto accept | Put Alex into plan mode. | Switch Betty to auto mode. |
  Set Cleo's permission mode to accept edits. | Change Oscar back to default mode. |
  Let Betty accept edits automatically. | Can you put Cleo in bypass permissions mode? |
  Move Alex to plan mode, please. | Turn on plan mode for Oscar. | Set Betty to accept-edits. |
  I want Alex in plan mode.
trust: >-
  trust Betty for the next half hour | let Alex do whatever he needs | quit asking me about git status |
  always allow npm install | approve everything from Oscar for an hour | I don't want to be asked about pytest again |
  allow everything for Cleo | auto approve Betty until lunch | give Alex free rein for twenty minutes |
  say yes to all of Oscar's requests today | don't ask me again for this | that kind of command is always fine |
  let her run without asking | I have confidence in Betty, allow all for one hour | stop prompting me for ls |
  whitelist cargo build | Oscar doesn't need my permission for the next hour | you can always let it run make |
  from now on allow those | just let Cleo get on with it without checking with me |
  no more permission prompts from Alex for a bit | npm test is always okay, stop asking | blanket approval for Betty |
  accept automatically all what Oscar asks | trust him | Trust Alex for thirty minutes. |
  Stop asking me about git status. | Always allow npm test for Betty. | Don't ask me about pytest any more. |
  Let Oscar do anything for the next hour. | Auto-approve Cleo's requests for two hours. |
  Always allow this kind of command. | Allow all of Betty's requests until five. |
  You can trust Oscar for the rest of the day. | Approve everything Alex asks for in the next hour. |
  Don't ask again for that command. | Give Cleo free rein for an hour.
untrust: >-
  I don't trust Betty any more | start asking me again | go back to checking with me on Alex | revoke Cleo's free pass |
  end the auto approve | Oscar has to ask again | take away her trust | no more automatic approvals |
  ask me before Alex runs anything again | remove the trust of Betty | cancel the always allow for npm test |
  I want to approve things myself again | stop letting Oscar do whatever | put the permission prompts back |
  trust is over for Cleo | stop auto approving | back to asking for permission | rein in the trust on Alex |
  Stop trusting Alex. | Revoke Betty's trust. | Start asking me for permission again. |
  Go back to asking me about npm test. | Don't trust Oscar any more. | Stop auto-approving Cleo's requests. |
  Ask me before Betty does anything. | End the trust for Alex. | Cancel Oscar's auto-approval. |
  Take back the trust I gave Cleo. | I want to approve Betty's requests again.
commit: >-
  commit what Alex has | get Betty's work committed | make a commit of Cleo's changes | check in Oscar's stuff |
  save Alex's work in git | commit her changes with the message tidy the parser | do the commit for Betty |
  commit Dexter's work | put Oscar's edits in a commit | commit it as fix login | git commit for Cleo |
  lock in Alex's changes with a commit | please to commit the work of Betty | comit Oscar's changes |
  wrap her work into a commit | record what he did as a commit | that looks good, commit it | Commit Alex's work. |
  Please commit Betty's changes with the message [fix the login redirect]. | Make a commit of what Cleo has done. |
  Commit everything Oscar changed. | Can you commit Dexter's work? | Commit Cleo's changes as "[add csv export]". |
  Go ahead and commit Betty's work. | Save Alex's changes as a commit. | Commit the zephyr agent's work. |
  Create a commit from Oscar's changes.
push: >-
  push Alex's work up | get Betty's branch onto github | send Cleo's commits to origin | publish Oscar's branch |
  make the push of Alex's branch | push what she has | upload the zephyr plan branch | push zephyr |
  put his branch on the remote | git push for Betty | Dexter's branch needs pushing | shove Cleo's work up to github |
  sync Oscar's branch to the remote | push it up | I want Alex's commits on origin | get that branch pushed |
  Push Alex's branch. | Push Betty's work to GitHub. | Please push Cleo's commits. |
  Push the branch for the zephyr plan. | Publish Oscar's branch to the remote. | Can you push Dexter's changes? |
  Push what Alex has done to origin. | Send Betty's branch up to the remote. | Push the tldraw branch. |
  Push up Cleo's branch.
pull_request: >-
  raise a PR for Alex | turn Betty's branch into a pull request | put Cleo's work up for review |
  make a merge request from Oscar's changes | open pull request with the work of Alex | PR the zephyr plan |
  get a PR going for her branch | I want a pull request for Dexter's work | submit Betty's stuff as a PR |
  create the PR | throw up a pr for Oscar | file a pull request for the tldraw plan |
  Alex's work is ready for a PR, open one | draft PR for Cleo please | open a pool request for Betty |
  let's PR his changes | Open a pull request for Alex's branch. | Create a PR from Betty's changes. |
  Raise a pull request for the zephyr plan. | Please make a PR out of Cleo's work. |
  Put Oscar's work up as a pull request. | Can you open a PR for Dexter? | Submit a pull request with what Betty did. |
  Turn Alex's work into a PR. | Open a PR for zephyr. | I'd like a pull request for Oscar's changes.
merge: >-
  land Alex's branch | get Betty's work into main | merge in what Cleo did | fold Oscar's changes into master |
  make the merge of Alex's branch | land the zephyr plan | merge her stuff | Dexter's work can go in, merge it |
  bring Betty's branch onto main | integrate Cleo's changes | I'm happy with Oscar's work, land it |
  put his changes on the main branch | merge it | marge Alex's work | ship Betty's branch to main |
  time to merge the tldraw plan | merge Cleo's PR | Merge Alex's branch. | Merge Betty's work into main. |
  Land Cleo's changes. | Please merge the tldraw plan. | Merge Oscar's pull request. |
  Go ahead and merge Dexter's work. | Can you land Betty's branch on main? | Merge what Alex did. |
  Merge in Cleo's branch. | Land the zephyr plan on the base branch. | Merge the branch from the zephyr plan.
check: >-
  run the test suite on Alex's branch | see if Betty's work passes the tests | run checks for zephyr |
  test Cleo's changes | make the tests run in tldraw | does Oscar's code pass | kick off the tests on the zephyr plan |
  run the project check in dotfiles | verify Alex's work with the tests | put her branch through the suite |
  are the tests passing in zephyr, run them | rerun the check for Betty | run the tests | give tldraw a test run |
  execute the tests of billing web | check that Dexter's branch still builds | Run the tests in tldraw. |
  Run the checks on Alex's branch. | Please run the test suite for zephyr. | Run the project check for billing web. |
  Test Betty's work. | Can you run the tests on Cleo's changes? | Run zephyr's tests. |
  Check that Oscar's work passes the tests. | Do the tests pass in dotfiles? | Run the check for Dexter. |
  Kick off the test suite in nginx conf.
ci: >-
  did Alex's pipeline pass | how are the checks on Betty's PR | is the zephyr build green | what's CI saying for Cleo |
  is Oscar's pull request passing | status of the PR of Alex | has her PR gone green | any red checks on the tldraw PR |
  are github actions done for Betty | did CI finish | where's Cleo's PR at | is the pipeline of zephyr ok |
  has Oscar's PR been merged | check CI for Alex | is his branch green | did the checks fail on Dexter's PR |
  how did the CI run go | is see eye green for Betty | what's the state of the pull request |
  Is CI passing on Betty's branch? | What's the CI status for Alex? | Did the checks pass on Cleo's PR? |
  How is Oscar's pull request doing? | Is the build green for zephyr? | Has CI finished on Dexter's branch? |
  Check the pipeline for tldraw. | Are Betty's checks green? | What's the status of Alex's PR? |
  Did CI fail for Oscar? | Show me the CI results for Cleo. | Is Betty's PR ready to merge?
undo: >-
  revert Alex's last turn | put Betty's files back how they were | take back what Cleo just did |
  Oscar made a mess, roll it back | cancel the last changes of Alex | go back to before Betty's last turn |
  rewind her one step | undo that | reverse his last edit | that last turn of Cleo's was wrong, undo it |
  restore the files from before Oscar's change | ctrl z on Alex | back out Betty's latest change |
  return the code of Cleo as before | un-do what he just changed | wind Oscar back a turn | revert Betty's changes |
  Undo Betty's last change. | Roll back Alex's last turn. | Revert what Cleo just did. |
  Put Oscar's files back the way they were. | Please undo what Alex did in his last turn. |
  Take back Betty's last edits. | Can you roll Cleo back? | Restore Oscar's files to before his last turn. |
  Reverse Alex's most recent changes. | Undo the last thing Betty did. | Rewind Oscar's last step.
discard: >-
  bin all of Alex's work | scrap Betty's branch completely | delete Cleo's worktree |
  I don't want any of what Oscar did, throw it out | drop the branch of Dexter | trash everything she made |
  get rid of Dexter's work | chuck Alex's whole attempt | abandon Betty's changes and delete the branch |
  none of Cleo's work is worth keeping, dump it | nuke Oscar's worktree and branch |
  throw in the trash all the work of Alex | wipe out his branch | junk the lot of what Dexter did |
  forget Betty's experiment, discard it | toss her work | Discard Alex's work. | Throw away Betty's branch. |
  Delete Cleo's worktree and branch. | Scrap everything Oscar did. | Drop Dexter's branch. |
  Get rid of all of Betty's changes. | Please discard Dexter's worktree. | Bin Alex's work. | Abandon Oscar's branch. |
  Throw out all the work Cleo did. | Remove Dexter's worktree.
history: >-
  what got shipped last week | what were we working on Monday | which branches haven't landed |
  is there any unmerged work | show me the past sessions | what we have done yesterday | what's still sitting unmerged |
  list the work from this week | anything left to merge | what did the agents finish on Friday |
  what have we merged lately | show the history | which work is not landed yet | remind me what we did the other day |
  what's waiting to be merged | who worked on what last week | any loose branches | what did I get done today |
  look back at yesterday's work | which agents ended without merging | what never made it into main |
  What did we work on yesterday? | What hasn't been merged yet? | Show me last week's work. |
  Which branches are still unmerged? | What got done on Monday? | What work is still waiting to land? |
  List the past sessions. | What have we finished this week? | Show me the history. |
  What did the agents do last week? | Is there any work that hasn't landed? | What did we ship on Friday? |
  What's still not merged in zephyr? | What did we do in tldraw last week?
add_project: >-
  start a new repo called recipes | create a project named budget tool | clone https://example.com/a/b.git |
  add https://example.com/acme/site as a project | set up an empty repository, call it sandbox |
  new project: garden planner | I want a fresh repo for a thing called tracker | make one new project with name shop |
  init a repo named scratch | pull down git@example.com:me/tool.git | can you clone example.com/me/blog |
  begin a brand new project called atlas | add a project | register a new repo called docs site |
  grab the repo at https://example.com/x/y | Create a new project called [todo list]. |
  Clone [https://example.com/acme/shop.git]. | Make a new repo named [blog]. |
  Start a new project called [photo sorter]. | Add the repository at [https://example.com/me/tools]. |
  Set up a new repository called [scratchpad]. | Please clone [git@example.com:acme/api.git]. |
  Add a new project named [garden]. | New project called [timer]. | Initialise a repo called [demo].
handover: >-
  give Betty what Alex came up with | pass Cleo's findings on to Oscar | forward his answer to Betty |
  show Alex what Betty said | Oscar should see Cleo's reply, send it over | send the response of Alex to Cleo |
  hand Betty's analysis to Alex and have him implement it | share Oscar's report with Cleo |
  copy Alex's last message to Betty | let Cleo know what Oscar found | feed Betty's output into Alex |
  relay what she said to Oscar | take Alex's answer and give it to Cleo | pass that on to Betty |
  get Cleo's conclusions over to Alex | Betty needs Alex's answer | transfer to Oscar the answer of Cleo |
  send Dexter's notes to Alex to continue from | fill Betty in on what Alex found | Send *Betty's answer to Alex. |
  Give *Cleo's last reply to Oscar. | Pass *Alex's findings to Betty. | Forward *Oscar's response to Cleo. |
  Hand *Betty's answer over to Cleo and ask her to [review it]. | Share what *Alex found with Oscar. |
  Let Betty see *Cleo's answer. | Give Alex what *Betty just said. | Relay *Oscar's summary to Betty. |
  Send what *Cleo wrote to Alex so he can [write the tests]. | Pass along *Alex's last message to Cleo.
notify: >-
  tell me when Betty's through | give me a shout once Alex is finished | I want to know the moment Cleo is done |
  buzz me when Oscar wraps up | when Alex finishes let me know | advise me when Betty will finish |
  ping me as soon as she's done | wake me when Oscar is ready | alert me when he stops |
  heads up when Cleo's turn ends please | notify me about Alex | even if I'm muted tell me when Betty's done |
  lmk when Oscar is done | let me know when the zephyr plan finishes |
  keep an eye on Alex and tell me when he's finished | shout when Cleo has an answer | Tell me when Betty is finished. |
  Let me know once Cleo is done. | Notify me when Oscar finishes. | Ping me as soon as Alex is done. |
  Alert me when Betty's turn ends. | Give me a heads-up when Cleo finishes. | I want to know when Oscar is done. |
  Message me when Alex has finished. | When Betty finishes, let me know. | Tell me when the zephyr agent is done.
remind: >-
  remind me at four to check the deploy | in an hour remind me about the migration |
  nudge me in ten minutes to look at Alex | set a reminder for tomorrow at nine to merge |
  remind me to call the client at 3pm | don't let me forget the release notes tonight |
  remember me in 30 minutes to see the logs | ping me at five about the invoice | remind me in half an hour |
  every morning at nine remind me to read the digest | when Betty's done remind me to test it |
  give me a reminder on Friday to rotate the keys | remind me tomorrow that the cert expires |
  reminder in 15 min: stand up | tell me at six to go home | make me a reminder after two hours for the backup |
  Remind me {in an hour} to [check the build]. | Remind me {at three} to [review the PR]. |
  Set a reminder {for tomorrow morning} to [deploy]. | {In ten minutes}, remind me to [look at Betty]. |
  Remind me {tomorrow} about [the release]. | Please remind me to [call the client] {at 4pm}. |
  Remind me {in half an hour}. | Give me a reminder {at noon} to [eat]. | Set a reminder {for 5pm}. |
  Remind me {on Monday} to [rotate the keys].
queue: >-
  what's waiting for Alex | anything queued up | what have I scheduled | show me what's pending for Betty |
  what is in the queue of Cleo | which messages haven't gone out yet | what's still to be sent |
  list the deferred commands | what's next in line for Oscar | what did I set up for later |
  does Betty have anything lined up | what reminders do I have | what's on deck |
  how many prompts are stacked up for Alex | what's going to run tonight | show everything that's waiting to happen |
  is her queue empty | What's queued for Alex? | Show me Betty's queue. | What's waiting to be sent? |
  Is anything lined up for Cleo? | What messages are waiting for Oscar? | List everything that's scheduled. |
  What's in the queue? | What does Betty have waiting? | Does Alex have anything queued? | What's pending for Cleo? |
  What have I got scheduled?
unqueue: >-
  take that last message back | don't send that last one | cancel what I just queued | unsend my message to Alex |
  forget the last thing I told Betty | remove the last prompt from Cleo's queue | delete my last message for Oscar |
  I didn't mean to send that, pull it back | scratch that | drop the queued one for Alex |
  withdraw the last instruction | cancel that reminder | never mind that last prompt | take it out of the queue |
  strike what I just said to her | call off the thing I scheduled | please disregard my previous message |
  retract that | Cancel my last message. | Take back the last thing I sent Betty. |
  Remove the last queued message for Alex. | Don't send that last message. | Scratch the last one. |
  Delete the last prompt in Cleo's queue. | Unqueue Oscar's last message. | Withdraw my last message to Alex. |
  Never mind that last message. | Take that back. | Drop what I just queued for Betty.
budget: >-
  cap Alex at five dollars | Betty gets thirty minutes, no more | don't let Cleo spend over $20 |
  stop Oscar after an hour | limit of ten bucks for Alex | give her a two dollar budget |
  put a ceiling of 15 dollars on Betty | Cleo can use at most half an hour | set for Oscar maximum 5 dollars |
  if Alex hits ten dollars stop him | timebox Betty to 45 minutes | keep him under three dollars |
  pull the plug on Cleo at twenty bucks | budget Oscar $8 | no more than an hour for Alex |
  cut the zephyr plan off at fifty dollars | five dollars tops for Betty | Limit Alex to ten dollars. |
  Stop Betty at five dollars. | Give Cleo a budget of twenty dollars. | Cap Oscar's spending at $15. |
  Cut Alex off after an hour. | Set a thirty minute limit for Betty. | Don't let Cleo spend more than eight dollars. |
  Stop Oscar once he has spent ten dollars. | Set Betty's budget to $3. | Give Alex at most two hours. |
  Put a five dollar cap on Cleo.
hosts: >-
  what machines do I have | is buildbox reachable | can you get to the gpu box | list my servers |
  are all the hosts online | which computers are connected | is the build box alive | show the machines |
  did the gpu box come back up | the server is working or no | where can agents run | any hosts down |
  how are my boxes | check the connection to buildbox | is my server up | which remote machines can you see |
  host status | can you still ssh to the build box | Which machines are available? | Is the build box reachable? |
  List the hosts. | Is gpu-box online? | What hosts do I have? | Can you reach the build box? | Are my machines up? |
  Show me the servers. | Check whether buildbox is up. | Which hosts are online?
