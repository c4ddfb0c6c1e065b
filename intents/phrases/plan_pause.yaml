takes: [project, host]
examples:
  - pause the zephyr plan
  - stop the plan
also: >-
  running | for a (while | bit) | work | working | execution | executing | where it is | right there | for (today |
  tonight | the night) | until i (say | am back | get back) [so] | active | tasks
say: |
  (<halt>|hold (off|up)|park|interrupt|shelve|(hit|press) pause|(take a) break|(hit|pump|put) the brakes|sit on) <plan>
  (put|place|set|keep) <plan> (on (hold|pause|ice|the back burner)|aside|paused)
  <plan> (pause|on hold|stop|hold)
  give <plan> (rest|break|breather)
  (table|postpone|defer|snooze|rest|put off|stall) <plan>
  let <plan> (rest|wait|sit)
  <plan> (can|should|has to) wait
  do not go [any] further with <plan>
