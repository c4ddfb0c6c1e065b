needs: [when]
takes: [text]
examples:
  - remind me in 20 minutes to look at the logs
  - remind me at five
classes:
  remind: >-
    remind me | (set | add | create | make | give me | send me | put | need | want | schedule) [up] [me] [a] reminder | reminder | do not
    let me forget
  ping: (ping | nudge | poke | buzz | wake | alert | message | text | bug) me | give me a (nudge | shout | ping)
  about: to | that | about | of | saying | for | re | so i | and (tell | remind) me (to | that | about)
say: |
  <remind> [{when}] (to|that|about|of|saying) {text}
  <remind> [for] {when} [<about>] {text}
  <remind> & {when}
  <ping> {when} <about> {text}
  {when} <ping> <about> {text}
  {when} <remind> {text}
  (remember|remind to) me {when} [<about>] {text}
  do not let me forget {text}
bare: |
  <remind>
