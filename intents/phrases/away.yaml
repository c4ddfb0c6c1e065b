examples:
  - I'm heading out, keep me posted
  - send everything to my phone
classes:
  desk: desk | computer | keyboard | terminal | laptop | machine | office | pc | house
  going: >-
    (heading | stepping | going | popping | nipping | walking | running | ducking) (out | off | away | outside | home) |
    leaving | off out | away | afk | out and about | on the move | on the road | (going | off | out | heading) (for | to) [a]
    (walk | lunch | run | coffee | the gym | the shops | dinner) | out the door | going mobile | taking off
  posted: keep me (posted | updated | informed | in the loop)
  phone: phone | mobile | cell | telegram | cellphone
also: >-
  i am | i will be | i | <going> | <posted> | for a (while | bit) | for (lunch | a walk | the day | the afternoon) | mode |
  everything | <pings> | updates | answers | replies | things | stuff | anything | instead | <phone> | here | about to
say: |
  <posted>
  (send|forward|route|push|put|switch|move|redirect|deliver|ping me|reach me|notify me|message me|everything) (to|on) [my|the] <phone>
  (leaving|leave|left|away from|(stepping|walking|going|getting up|step|stepped) [away] from|not at|off) [my|the] <desk>
  (away|afk|phone|mobile) mode
  (mark|set) me (away|as away|afk|out)
  i am (away|afk|going afk|on my phone|on mobile|going mobile)
  (switch to|turn on|enable) away mode
loose: |
  (i am|i will be) <going>
bare: |
  (afk|away|going afk|(heading|stepping) (out|away)|leaving now)
