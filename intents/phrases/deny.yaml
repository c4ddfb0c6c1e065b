takes: [agent]
examples:
  - deny that
  - don't let Oscar do it
  - reject Oscar's request
classes:
  refuse: >-
    deny | reject | refuse | decline | disallow | veto | turn down | forbid | shoot down | knock back | thumbs down
    [on | to | for] | nix | rebuff | disapprove [of] | say no on
  onward: >-
    go (ahead | through) | proceed | do (it | that | this | so) | run (it | that | this) | continue | through | run |
    do | touch | delete | push
also: >-
  <request_noun> | plan | pending | waiting | no way | absolutely not | definitely not | not (that | this) [one] | too
  (risky | dangerous) | (what | whatever) [(he | she | it) (is asking | wants | asked) [for | to do]] | is asking
  [for] | wants [to (do | run)] | asked [for] | this time | last | latest | bash | hell | <onward> | i will | i am
  going to | going to | problem
say: |
  (deny|reject|disallow|veto)
  (<refuse>|block) (<request_noun>|it|that|this)
  (<refuse>|block) {agent}
  (do not|never) (let|allow|permit) {agent}
  do not (let|allow|permit) (it|that|this|them)
  (turn|shoot) {agent} down
  (turn|shoot) (it|that|this) down
  (permission|request|access) (denied|refused|rejected|declined)
  (say no|that is a no|it is a no) (to|for|on) {agent}
  {agent} (can not|may not|must not|is not allowed to) <onward>
  do not give {agent} (permission|go ahead|green light)
  say no to (<request_noun>|it|that|this)
  (<request_noun>|plan|that) is (denied|refused|rejected|declined)
  withhold (permission|approval|consent)
  (prevent|keep|stop) {agent} from (doing|running) (it|that|this)
  i (do not|will not) (give|grant) [my|the] (permission|approval)
  i do not want {agent} (doing|running|to do|to run) (it|that|this)
  {agent} does not get to <onward>
  (throw out|bounce|kick back|dismiss) (request|permission)
  i (deny|refuse|reject|decline|forbid) (it|that|this|<request_noun>)
  no permission (for|to) {agent}
  (i am (denying|rejecting|refusing)) (it|that|this|<request_noun>)
  i would (rather|prefer) you (denied|refused|rejected|declined) (it|that|this|<request_noun>)
  (hit|press|click|tap) deny
  knock (it|that|<request_noun>) back
bare: |
  (denied|rejected|refuse|refused|decline|declined|block)
  not allowed
  (say no|that is a no [from me]|(the|my) answer is no)
  do not allow
loose: |
  no (to|for|on) {agent}
