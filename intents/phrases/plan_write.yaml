needs: [project, text]
takes: [host]
examples:
  - plan a dark mode for zephyr
  - write a plan for billing api to add refunds
classes:
  write: >-
    write [up | out] | make | draft [up] | create | draw up | come up with | put together | prepare | sketch [out] |
    generate | build | work (out | up) | need | want | like | design | devise | new | outline | give me | map out |
    cook up | lay out | figure out
  planner: (have | get | ask | let | tell) [a | the] [glm] planner [to]
  about: to | for | about | on | that | covering | of | around
also: >-
  new | file | me | detailed | step by step | implementation | <planner> | proper | fresh | written [up] | drafted |
  drawn up | made | prepared
say: |
  <write> <plan> {project} [<about>] {text}
  <write> {project} <plan> [<about>] {text}
  <write> <plan> <about> {text}
  <write> <plan> {after_colon}
  <write> <plan>
  {project} <write> <plan> [<about>] {text}
  <planner> <write> <plan> [{project}] [<about>] {text}
  plan (for|in|on) {project} {after_colon}
  plan (for|in|on) {project} to {text}
  (plan out|plan how to|start planning) {text}
  put <plan> together {project} [<about>] {text}
  put <plan> together <about> {text}
  (map|sketch|scope|spec) out {text}
  plan something {project}
loose: |
  plan {text}
  {project} plan [out] {task}
  (for|in|on) {project} plan [out] {text}
