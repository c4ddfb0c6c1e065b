needs: [agent, text]
takes: [amount]
or: project
examples:
  - cut Cleo off at ten dollars
  - give Betty a budget of half an hour
classes:
  limit: budget | limit | cap | (spending | spend | cost | time) (limit | cap | budget) | ceiling | max | maximum | allowance | timebox
  cap: budget | budgets | cap | (spending | spend | cost | time) (limit | cap | budget)
  lift: remove | lift | drop | cancel | clear | delete | forget | get rid of | scrap
  ask: (what | how) (is | are) [the] | show [me] | check | list
  stop: stop | cut off | interrupt | halt | pause | pull the plug on
  reaches: >-
    (if | when | once | after) (he | she | it) [has] (hits | reaches | spends | spent | passes | exceeds | costs | (goes | gets | runs) (over | past | to | above) |
    burns [through] | uses | takes (more | longer) than | (spends | costs | uses) (over | more than))
also: >-
  <limit> | spend | spending | cost | worth | more | at most | tops | no more [than] | total | hard | only | work | time | run | task | plan | and
  (no more | that is it | then stop [him | her | it])
say: |
  (cap|limit|budget|restrict|timebox|time box) {agent} {amount}
  cut {agent} off {amount}
  cut {agent} off (after|<reaches>) {amount}
  <stop> {agent} (at|after|<reaches>) {amount}
  {agent} & <limit> & {amount}
  {project} <plan> & <limit> & {amount}
  (cap|limit|budget) {project} <plan> {amount}
  (do not let|never let) {agent} (spend|go|run|use|burn|cost|work|exceed|take) [over|past|above|beyond|more than|longer than|for more than] {amount}
  (keep|hold) {agent} (under|below|within|to) {amount}
  {agent} (can|may) (spend|use|have|burn) {amount}
  {agent} (gets|has) {amount} (at most|tops|only|no more)
  (no more than|at most|up to) {amount} (for|on) {agent}
  (set|give|put) {agent} budget
  (set|put) budget (for|on) {agent}
  (if|when|once) {agent} (hits|reaches|spends|passes|exceeds|goes over|goes past) {amount} (<stop>|cut)
  {amount} (tops|max|at most) (for|on) {agent}
  (<raising>|lower|reduce|change) {agent} <limit> (to|by) {amount}
  (cap|limit|budget) <plan> {amount}
  <plan> & <limit> & {amount}
  <stop> {project} <plan> (at|after|<reaches>) {amount}
  (cap|limit|budget) {all} {amount}
  cut {all} off {amount}
  give {all} <limit> {amount}
  <lift> {agent} <cap> => off
  <lift> <cap> (off|for|on|from) {agent} => off
  <lift> {all} <cap> => off
  <lift> {project} <plan> <cap> => off
  <lift> <cap> (off|for|on|from) {project} <plan> => off
  take <cap> off {agent} => off
  take <cap> off {project} <plan> => off
  no [more] <cap> (for|on) {agent} => off
idiom: |
  (give|allow) {project} <plan> [another] {amount} [more]
  (give|allow) <plan> [another] {amount} [more]
  (give|allow) {all} [another] {amount} [more|each]
  <ask> {agent} ['s] <cap> [left] => left
  <ask> <cap> (for|of|on) {agent} => left
  <ask> {project} <plan> <cap> => left
  <ask> {project} <plan> 's <cap> => left
  <ask> <cap> (for|of|on) {project} <plan> => left
  how much [of] {agent} ['s] <cap> [is] (left|used|spent) => left
  how much budget (does|has) {agent} [have|got] [left] => left
  (does|has) {agent} (have|got) <cap> => left
  <ask> budgets => left
  (give|allow) {agent} [only|just|another] {amount} [more|max|tops|at most]
  {agent} gets {amount}
