takes: [time]
examples:
  - mute
  - be quiet for two hours
classes:
  silence: >-
    mute | silence | snooze | pause | hold [off] | stop | disable | (turn | switch | shut) off | suppress | no [more]
    | quit | kill | suspend | cut | enough | hush | quiet | hold back | do not (send | want) [me] [any] | do not need
    [any] | stop sending [me]
  bother: ping | disturb | bother | notify | message | bug | interrupt | text | buzz | alert | nag | pester
also: >-
  <pings> | <time> | <time_link> | yourself | mode | go | (until | till | til) (i am (back | done) | i (say | get back
  | tell you) [so | otherwise] | further notice) | (during | until after) (my | the) meeting | sending [me] | with |
  anything | enable | turn on | set | tonight | today | i | any | more | from you | a (peep | word | thing)
say: |
  (mute|snooze|do not disturb|dnd|shush|hush|radio silence)
  (be|keep|stay|go) (quiet|silent|dark)
  <silence> <pings>
  (turn|switch|shut|put|keep) <pings> (off|on hold|down)
  <pings> off
  do not <bother> me
  (quiet|silence|silent|peace|shut up) (for|until|till|mode|hours|time)
  (leave me (alone|be|in peace)|pipe down|keep it down|zip it|quiet down|peace and quiet|some (peace|quiet))
  {time} of (quiet|silence|peace)
  (go away|buzz off|back off|lay off|give me a break|give it a rest) for {time}
  (quiet|silence|silent) (during|from|between|after|through|every|tonight|overnight)
  do not want to (hear|be (disturbed|bothered|pinged|interrupted))
  {time} without <pings>
  stay out of my (way|hair)
  (put yourself on|go on|switch to) (silent|mute)
  do not wake me
bare: |
  (quiet|silence|shut up|shh|shhh|stop talking|silence yourself)
hint: |
  (quiet|silence|peace) & {time}
