mood: question
takes: [host]
examples:
  - which projects do I have
  - list projects
classes:
  projects: projects | repos | repositories | codebases | workspaces | (project | repo) (list | names)
also: >-
  available | known | configured | registered | set up | added | work | working | use | start | an agent | agents |
  choose | pick | names | name | access | exist | aware | again | options | enumerate | called | read | <locally> |
  <this_machine>
say: |
  <projects>
  (list|which|what) (project|repo)
  (what|where) can i (start|run|spin up|launch) (agent|agents)
  (what|which|list) (folders|directories)
bare: |
  what can (i|we) work on
