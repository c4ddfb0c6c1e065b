mood: question
needs: [agent]
takes: [project]
or: project
finds: any
default: last agent
examples:
  - is CI green on Alex's branch
  - how is the zephyr PR doing
classes:
  ci: ci | c i | pipeline | pipelines | github actions | actions | continuous integration | ci cd | workflow | workflows
  state: >-
    green | red | pass | passed | passing | passes | fail | failed | failing | status | state | done | finished | running |
    doing | going | looking | ok | okay | happy | broken | through | result | results | stand | (come | came) back | good
also: >-
  <ci> | <state> | <pr> | <their_work> | <remote> | checks | build | builds | tests | run | go | went | say | says | jobs |
  merged | approved | reviewed | open | mergeable | ready | up | happening | news | update | turn | turned | gone | or not
say: |
  (ci|c i|ci cd|github actions|continuous integration)
  <ci> & <state>
  (how|check|what about) <ci>
  (checks|build) & (green|red|passed|passing|pass|failed|failing|fail|status)
  (how|what about|check on) (checks|build) & {agent}
  <pr> & (<state>|checks|merged|mergeable|reviewed|approved|news|update)
  (how is|what about|check [on]|where is|what is (up|happening) with) <pr>
  {agent} (branch|build) (green|red|passing|failing)
