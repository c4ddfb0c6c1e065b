needs: [text]
takes: [time]
examples:
  - send me a digest every weekday at eight
  - stop the daily digest
classes:
  set: >-
    schedule | reschedule | set [up] | send [me] | give me | want | like | would like | need | move | change | make |
    get | deliver | have | do | switch | push | shift | put | run | start sending [me] | text me | ping me with | only
    | (shoot | drop | email | message | get | hit) me [with] | post | prefer | would love | expect | keep | arrange |
    book | configure | update | adjust | bump
  clear: >-
    stop [sending] [me] | cancel | clear | (turn | switch | shut) off | disable | remove | delete | no more | drop |
    kill | unschedule | end | get rid of | scrap | do not (send | want | need) [me] | quit sending [me] | unsubscribe
    [me] from | pause | enough
also: >-
  <set> | <time> | <time_link> | from now on | going forward | schedule | scheduled | automatic | regular | recurring
  | time | anymore | any more | out | come | arrive | should | starting | status | what happened | my | our | me | be
  | sent | delivered | please | using | with
say: |
  <digest> (every|each|at|on|daily|hourly|weekly|twice|once|weekdays|<day>)
  <set> <digest> (to|for|in) {time}
  (daily|hourly|weekly|nightly|morning|evening|weekday) <digest> {time}
  (schedule|reschedule) <digest>
  (set [up]|want|like|start|change) (daily|hourly|weekly|nightly|regular) <digest>
  <digest> (schedule|time)
  (catch me up|brief me|fill me in|update me) (every|each|daily|at)
  (every|each|daily|<day>|weekdays) <set> <digest>
  (every|each|daily|<day>|weekdays) (catch me up|brief me)
  <clear> <digest>
  (turn|switch|shut) <digest> off
  (digest|digests) off
  <set> digests {time}
  <set> (report|reports|update|updates|status update|status report) (every|each|daily|hourly|twice)
  (every|each) (tell me what happened|tell me what i missed|fill me in|update me)
  <clear> schedule
hint: |
  <digest> & (every|each|daily|weekdays)
bare: |
  digests {time}
