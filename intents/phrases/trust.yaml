takes: [agent, time]
examples:
  - trust Cleo for an hour
  - always allow that
classes:
  allow: allow | approve | accept | permit | grant | say yes to | ok | okay
  always: always | auto | automatically | blanket
  stop_asking: >-
    (stop | quit | no more) (asking | prompting | checking with | bugging | bothering | pestering | nagging) [me] | (do not |
    never | no need to | you do not (need | have) to) (ask | prompt | check with | keep asking) [me] [again | anymore]
  unasked: without (asking | checking | prompting | permission | approval | my (approval | ok)) [with] [me] [first]
  that_kind: >-
    (that | this | these | those) [(kind | kinds | sort | type) [of (thing | request | requests | command | commands)]] |
    it | them | (requests | commands | ones | things | anything) like (that | this)
also: >-
  <time> | <time_link> | request | requests | permission | permissions | prompt | command | commands | everything | anything |
  whatever | wants | asks [for] | needs | does | he | she |
  completely | fully | <unasked> | do | run | always | i | going forward | in [the] future | for a (while | bit) | again |
  anymore | any more | every time | you can
say: |
  trust {agent}
  trust {all}
  trust {agent} (with|to|on|about) {text}
  <always> <allow> {agent}
  <always> <allow> (everything|all|anything)
  <always> <allow> <that_kind> => this kind of request
  <allow> <that_kind> (always|from now on|every time|permanently|in [the] future|for good|forever|automatically) => this kind of request
  <stop_asking> (about|for) <that_kind> => this kind of request
  <stop_asking> (about|for) {agent}
  <stop_asking> (for permission|for approval|permission|for permissions)
  <allow> (everything|anything|all [of] [the] [requests]|whatever) {agent}
  <allow> all {agent} (requests|commands|permissions)
  <allow> (everything|anything|all [requests]) {time}
  <allow> {agent} (everything|anything|all|requests) {time}
  let {agent} (do|run) (whatever|anything|everything|what (he|she|it) (wants|likes|needs))
  let {agent} (run|work|go|carry on|continue) (<unasked>|free|wild|unsupervised|unattended)
  give {agent} (free rein|free reign|carte blanche|a free hand|full (trust|permission|permissions|access)|blanket (approval|permission)|a free pass)
  {agent} (can|may) (do|run) (whatever|anything)
  {agent} (is trusted|has (free rein|carte blanche|my trust))
  (blanket approval|free rein|carte blanche) (for|to) {agent}
  (from now on|in [the] future) <allow> <that_kind> => this kind of request
  no more (permission|approval) (prompts|requests|questions)
loose: |
  <stop_asking> [{agent}] (about|for|before|when|whether|if|every time|each time|to (approve|allow)) {text}
  <always> <allow> [{agent}] [to] {text}
  always let {agent} {text}
  do not want to be asked (about|for) {text}
  (whitelist|allowlist|allow list|white list|preapprove) {text}
bare: |
  (always allow|allow always|(do not|never) ask [me] again) => this kind of request
