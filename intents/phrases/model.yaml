needs: [agent, text]
takes: [model]
examples:
  - switch Betty to Opus
  - change Alex's model to Sonnet
classes:
  switch: >-
    switch | change | swap | move | put | set | bump | upgrade | downgrade | drop | flip | shift | run | take | knock
    | step | kick | turn | give | get | want | update | throw | pop | stick | bung | chuck | shove | flick | toggle |
    convert | migrate | promote | demote | level | boost | dial | crank | make
also: >-
  model | over | back | down | instead | use | using | running | run | from now on | onto | <model_name> | slash |
  cheaper
say: |
  <switch> {agent} {model}
  <switch> {agent} (to|onto) {model}
  (use|<switch>|model) {model} (for|on|with|to) {agent}
  <switch> model {agent} {model}
  model {agent} {model}
  {agent} (model|should (use|be on|run|be using)|can use|needs) {model}
  {agent} (to|on|onto) {model}
  {model} (for|on) {agent}
  <switch> {agent} model
  <switch> model
  (switch|change|swap) to {model}
  <switch> {agent} (different|another|other|new|better|cheaper|smarter|faster|bigger) model
  (try|go with) {model} (for|on|with) {agent}
loose: |
  (switch|change|set|swap) {agent} model to {text}
  (switch|change|set|swap) model {agent} to {text}
  (switch|swap) {agent} to {text}
idiom: |
  (make|have|get|want|need|let) {agent} [to] (use|run on|(switch|change|move) [over] to) {model}
  {agent} should (use|be on|be using|run on) {model}
  (can|could) {agent} (use|run on|be on|(switch|change|move) [over|back] to) {model}
  {agent} {model}
hint: |
  {agent} & {model}
