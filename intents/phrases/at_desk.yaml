examples:
  - I'm back at my desk
  - I am at the terminal
classes:
  desk: desk | computer | keyboard | terminal | laptop | machine | office | pc | workstation | desktop | keys | seat
also: >-
  i am | i | have | am | back | sitting | sat | down | got | home | mode | (no need to | you can stop | stop) (ping |
  pinging | buzz | buzzing | forward | forwarding | send | sending) [me | things | everything | stuff] [[to | on] [my | the] phone]
say: |
  (back|i am [sitting|sat]|sitting [down]|sat down|returned|arrived|came back) (at|in front of|to|on|in) [my|the] <desk>
  (desk|at desk) mode
  (stop|quit|no more|no need to|do not) (sending|forwarding|send|forward|routing) (to|on) [my|the] phone
  (mark|set) me [as] (back|present|at my desk)
  (no longer|not) (away|afk)
  (end|turn off|cancel|leave|exit) away mode
  away mode off
bare: |
  (at|in front of) [my|the] <desk>
