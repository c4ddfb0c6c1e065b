needs: [agent, to]
takes: [text, project]
finds: any
examples:
  - send Alex's answer to Betty
  - tell Betty what Cleo found
classes:
  pass: >-
    send | give | pass [on | along] | hand [over | off] | forward | relay | share | show | copy | feed | pipe | paste |
    handover | handoff | take | get | bring | transfer | route | shoot
  said: >-
    said | found [out] | wrote | answered | replied | (came up | came back) with | concluded | reported | discovered |
    suggested | proposed | figured out | worked out | says | thinks | told me | learned | recommended | has found | has said
  join: >-
    (and | then | and then) [(have | get | ask | tell | let) (him | her | it | them) [to]] | to | so (he | she | it) can | with
    [the | this | a] (note | instruction | message) [to] | saying | and say | for
also: last | latest | recent | final | over | along | across | on | just | whole | full | thing | <answer>
say: |
  <pass> {agent} <answer> (to|with|into) {to}
  <pass> {agent} <answer> (to|with|into) {to} <join> {text}
  <pass> {agent} <answer> (to|with|into) {to} {after_pause}
  <pass> <answer> (of|from) {agent} (to|with) {to}
  <pass> <answer> (of|from) {agent} (to|with) {to} <join> {text}
  <pass> <answer> (of|from) {agent} (to|with) {to} {after_pause}
  <pass> (what|whatever|thing) {agent} <said> (to|with) {to}
  <pass> (what|whatever|thing) {agent} <said> (to|with) {to} <join> {text}
  <pass> (what|whatever|thing) {agent} <said> (to|with) {to} {after_pause}
  <pass> {to} {agent} <answer> <join> {text}
  <pass> {to} {agent} <answer> {after_pause}
  <pass> {to} <answer> (of|from) {agent} <join> {text}
  (<pass>|tell) {to} (what|whatever) {agent} <said> <join> {text}
  (hand over|handover|hand off|handoff) {agent} to {to}
  hand {agent} (over|off) to {to}
  <pass> (that|this) [<answer>] (on to|along to|over to) {to}
  (forward|relay|hand) (that|this) [<answer>] to {to}
  fill {to} in on (what|whatever) {agent} <said>
  (hand over|handover|hand off|handoff) {agent} to {to} <join> {text}
  hand {agent} (over|off) to {to} <join> {text}
  (hand|pass) {agent} 's (task|job|work) [over|off|on] to {to}
  <pass> {agent} (changes|diff|patch) to {to} => look over the changes
  (<launch>|have) {to} (with|on|from) {agent} <answer>
  (<launch>|have) {to} (with|on|from) {agent} <answer> <join> {text}
  (take|get) {agent} <answer> and (give|send|pass|hand) it to {to}
idiom: |
  <pass> {agent} [last|latest] <answer> to {to}
  (<pass>|tell) [to] {to} [about] {agent} ['s] [last|latest] <answer>
  (<pass>|tell) [to] {to} [last|latest] <answer> (of|from) {agent}
  (<pass>|tell) [to] {to} (what|whatever) {agent} [just] <said>
  let {to} (know|see|have|read) (what|whatever) {agent} [just] <said>
  (give|show|send) {to} {agent} ['s] (changes|diff|patch) => look over the changes
  (have|let|get) {to} [to] take over (from|for) {agent}
  let {to} (see|have|read) {agent} ['s] [last|latest] <answer>
  {to} (needs|should (see|get|have|read)) {agent} ['s] [last|latest] <answer>
default: last agent
