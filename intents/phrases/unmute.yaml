takes: [time]
examples:
  - unmute
  - turn the notifications back on
classes:
  restore: >-
    resume | enable | reenable | (turn | switch) [back] on | restore | unpause | release | start [sending] [me] |
    bring back | allow | reactivate | unsilence | go back to
  quiet: >-
    mute | quiet [mode | time | hours] | do not disturb | dnd | snooze | silence | silent mode | being (quiet |
    silent) | muting
also: <pings> | yourself | back | mode | i am (free | available | done | out) | held | normal | me | i
say: |
  (unmute|unsnooze|unsilence|unhush)
  <restore> <pings>
  (turn|switch|put|bring|want|give me|get|let|have) <pings> (on|back|again|through)
  <pings> (on|back)
  (end|stop|cancel|(turn|switch|take) off|disable|lift|exit|leave|no more|come off|enough|clear|remove|done with|off|out of) <quiet>
  <quiet> (off|over|is over)
  (turn|switch|take) <quiet> off
  (you can|you may|ok to|okay to|feel free to|free to) (ping|notify|talk|speak|message|bother|disturb|bug|buzz|text)
  (ping|notify|talk to|message|bother) me again
  (start talking|speak up|talk) again
  (want to|can) hear from you again
  (no|no more|drop|delete|forget|scrap|unset|get rid of|do not (want|need)) <quiet_hours>
  <quiet_hours> (none|never)
  (take yourself|come) off (mute|silent)
  (speak to|write to|text|buzz) me again
  activate <pings>
  no need to (be|keep|stay) (quiet|silent)
