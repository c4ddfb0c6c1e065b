needs: [text]
takes: [url, name, host]
examples:
  - make a new project called notes app
  - clone https://example.com/acme/widgets.git
classes:
  make: >-
    make | create | start | add | set up | setup | init | initialize | initialise | begin | spin up | open | want | need |
    bootstrap | scaffold | register | kick off | give me | like | get
  project: project | repo | repository | git (repo | repository)
  new: "[brand] (new | empty | fresh | blank | new empty) (project | repo | repository | git repo | git repository)"
  called: called | named | (call | name) it | name | titled
also: >-
  <called> | <project> | <new> | projects | list | new | empty | fresh | another | git | from scratch | as | thing | is | down |
  cloning | by | url | link
say: |
  <make> <new>
  <new> {name}
  <make> <project> <called> {name}
  (make|create|add|set up|init|register) <project>
  (clone|git clone|cloning) {url}
  (clone|git clone) {name}
  (clone|git clone) <project>
  (add|import|register|pull in|pull down|grab|check out|set up|bring in) {url}
  (<make>|<new>) <project> {url}
bare: |
  <new>
