needs: [agent]
examples:
  - compact Cleo
  - compact Alex's context
classes:
  shrink: >-
    compress | squash | shrink | condense | trim | squeeze | summarize | summarise | free up | slim down | reduce |
    consolidate | tidy [up] | boil down | cut (down | back) | slim | pare (down | back) | prune | make room [in | for]
    | thin out | deflate | distill | shorten | lighten | crunch | pack down | reclaim | scale down | squish |
    streamline
  memory: >-
    context [window] | conversation | history | memory | window | chat | room | space | tokens | convo | thread |
    transcript | ctx
also: <memory> | run | do | slash | down | trigger | send | command | to (free up | make | save) [some]
say: |
  (compact|compaction|compacting) {agent}
  <shrink> {agent} <memory>
  <shrink> <memory> {agent}
  (compress|condense) {agent}
  (give|send|get) {agent} (compact|compaction|compacted)
  {agent} (needs|could use) (compacting|compaction|compact)
  compact <memory>
  {agent} (wants|needs|could do with|is due [for]) (compacting|compaction|compact)
  (compact|compaction|compress) {all}
  <shrink> {all} <memory>
  (trim|slim|shrink|boil|squash|squeeze) {agent} down
  (get|win|claw) (context|room|space) back {agent}
  (make|free up) (room|space) {agent}
bare: |
  [run] compact
idiom: |
  (make|have|get|want|need) {agent} [to] compact [his|her|its]
hint: |
  (compact|compacting|compaction|compacted) & {agent}
