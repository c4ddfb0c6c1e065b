needs: [text]
examples:
  - talk to me instead of texting
  - text only from now on
  - only speak when I speak
classes:
  voice: >-
    voice | voice (notes | note | messages | message | replies | reply | answers | responses | memos | output) | audio |
    audio (replies | messages | notes) | speech | spoken (replies | answers) | out loud | aloud | tts | text to speech
  text: text | texts | writing | text (messages | replies) | written (replies | answers | messages) | texting | typing
  reply: >-
    reply | answer | respond | send [me] | use | talk | speak | give me | read [me] | switch to | go [back] to | back to |
    want | prefer | like | say | stick to | change to | replies | answers
  if_i_speak: >-
    (when | if | after) (i | i am) (speak | talk | speaking | talking | use voice | do | send [you] [a] <voice>) | (when | if)
    spoken to | (for | to) [my] <voice>
also: >-
  <reply> | always | only | mode | everything | every (time | reply | message) | all the time | from (now | here) on |
  going forward | anymore | any more | back | messages | things | you | i | first | for a (while | bit) | again | even
  (if | when) i (type | text | write) | with | just
say: |
  (talk|speak|read [things|everything|it|them] out) (instead of|rather than|not|do not) (<text>|write|type) => always
  (stop|no more|quit|do not) (texting|text|writing|write|typing) (talk|speak|<voice>) => always
  (<reply>|always|turn on|enable|switch on) <voice> => always
  <voice> (on|only|always|mode|from now on|all the time|instead|please) => always
  <voice> (instead of|rather than|not) <text> => always
  (turn|switch) <voice> on => always
  always (talk|speak) => always
  (talk|speak) (your (replies|answers)|everything|from now on|all the time) => always
  (go hands free|hands free mode) => always
  (<text>|write) (only|mode|from now on|instead) => never
  (only|just) (<text>|write) => never
  (<text>|write|type) (instead of|rather than|not|do not|no) (<voice>|talk|talking|speak|speaking) => never
  (reply|answer|respond|switch to|[go] back to|stick to|prefer|change to|keep it|replies|answers) <text> => never
  (no|no more|stop|stop sending|quit sending|turn off|switch off|disable|enough|never|drop|kill|cut|lose|without) <voice> => never
  (do not|never) (<reply>|need) <voice> => never
  (stop|quit|no more) (talking|speaking|reading) (out loud|aloud) => never
  (turn|switch) <voice> off => never
  <voice> (off|never) => never
  never (speak|talk) => never
  (<voice>|speak|talk) <if_i_speak> => when spoken to
  <reply> <voice> <if_i_speak> => when spoken to
  (match|mirror) (me|how i (write|talk|send|speak)|my (mode|format|input)|whatever i (use|do|send)) => when spoken to
  (reply|answer|respond) (in kind|the [same] way i (ask|asked|do|write|send)|however i (ask|send)) => when spoken to
  <voice> (auto|automatic|default) => when spoken to
  (do not|stop) (speak|talk|speaking|talking) (type|write|text) => never
guess: |
  (speak|talk) to me => always
  read (everything|things) out => always
  (rather|prefer [to]) (listen|listening) => always
  (rather|prefer [to]) (read|reading) => never
  no more (speaking|talking) => never
