takes: [agent]
examples:
  - approve
  - let Oscar go ahead
  - allow Oscar's request
classes:
  grant: >-
    approve | allow | grant | permit | authorize | authorise | accept | greenlight | green light | sign off [on] |
    okay | ok
  onward: >-
    go (ahead | for it | on | through) | proceed | do (it | that | this | so | his thing | her thing) | run (it | that
    | this) | continue | carry on | through | have (it | that) | run | (crack | get | press | move | push) on [with
    it] | get on with it | go right ahead | have at it | keep going | do what (he | she | it) (wants | asked) | rip |
    roll | in
  blessing: >-
    go ahead | green light | permission | ok | okay | thumbs up | approval | nod | all clear | blessing | yes |
    consent | leave | authorization | authorisation
also: >-
  <request_noun> | plan | pending | waiting | (that | it) is (fine | ok | okay | good | safe) | (looks | sounds |
  seems) (good | fine | ok | okay | safe | great) [to me] | lgtm | go for it | do it | (what | whatever) [(he | she |
  it) (is asking | wants | asked | needs) [for | to do]] | is asking [for] | wants [to (do | run)] | asked [for] |
  once | this time | bash | why not | last | latest | <onward> | i will | i am going to | going to | problem | consent
  | from | to (run | do)
say: |
  (approve|authorize|authorise|greenlight|green light|sign off on)
  <grant> (<request_noun>|plan)
  (allow|grant|permit|accept) (it|that|this)
  (allow|grant|permit|accept) {agent}
  let {agent} <onward>
  let (it|that|them) <onward>
  give {agent} <blessing>
  give (it|them|the) <blessing>
  (give|grant) <blessing> to {agent}
  (permission|request) (granted|approved)
  {agent} (can|may|is (good|free|clear|cleared|allowed|ok|okay) to) (go ahead|proceed|do (it|that)|run (it|that)|continue)
  {agent} has (my|the) <blessing>
  say yes to {agent}
  (i approve|you have my (approval|permission|blessing))
  say yes to (<request_noun>|that|this)
  (<request_noun>|plan|that|it) is (approved|granted|authorized|authorised|allowed)
  (consent|agree) to <request_noun>
  give (my|your) <blessing>
  (wave|let|put) (it|that|<request_noun>) through
  thumbs up (on|to|for) <request_noun>
  (permission|approval) (given|is yours)
  rubber stamp (it|that|<request_noun>)
  clear {agent} to <onward>
  (it|that) is a yes (for|to|on) {agent}
  {agent} is cleared
  i (allow|accept|grant|permit|authorize|authorise) (it|that|this|<request_noun>)
  i (allow|permit|authorize|authorise) {agent}
  <grant> the same
  (hit|press|click|tap) (allow|approve)
  sign (it|that|this) off
  i give <blessing>
bare: |
  (approved|allow|allowed|grant|granted|accept|permit)
  (ok|okay) (it|that)
guess: |
  (yes|thumbs up) (to|for) {agent}
  {agent} is (approved|good to go)
  (go ahead|proceed|go for it) [with] {agent}
  unblock {agent}
hint: |
  let {agent}
