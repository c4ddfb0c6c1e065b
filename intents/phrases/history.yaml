mood: question
takes: [text, project]
examples:
  - what did we do yesterday
  - what's not merged yet
classes:
  past: >-
    yesterday | (last | this | the past | past) (week | month | few days | couple of days) | [on | last] <day> | today | the
    other day | recently | lately | over the weekend | earlier | days ago
  did: >-
    do | did | done | work on | worked on | working on | get done | got done | finish | finished | ship | shipped | merge |
    merged | land | landed | build | built | accomplish | accomplished | achieve | complete | completed | doing
  landed: merged | landed | pushed | shipped | merge | land | merging | landing
  who: we | i | agents | crew | team | you | everyone
also: >-
  <past> | <did> | <who> | <landed> | work | branches | branch | worktrees | changes | sessions | tasks | past | previous |
  recent | old | ended | (lying | sitting | hanging) around | waiting | to be | needs | need | open | list | log
say: |
  what (did|have|were|was|had) <who> <did>
  (what|which|anything) (was|got|were) (merged|landed|shipped|worked on)
  (what|which) (was|got) (done|finished) (yesterday|(last|this) (week|month)|on <day>)
  (history|work log|worklog)
  (past|previous|earlier|recent|old|ended|finished) (work|sessions|agents|tasks)
  (yesterday|last week) 's work
  (work|tasks|sessions) (from|of) <past>
  (what|which|anything|branches|work) (not|never) <landed> => unmerged
  (unmerged|unlanded|unpushed) => unmerged
  (what|which|anything|branches|work) (waiting|needs|need|left|still|yet|remains) (to [be] <landed>|merging|landing) => unmerged
  (what|which|any) (branches|worktrees) (open|left|outstanding|(lying|sitting|hanging) around|pending) => unmerged
  what <who> (have|has) <did> <past>
  (what|who) <did> & (yesterday|(last|this) (week|month)|the other day|on <day>)
