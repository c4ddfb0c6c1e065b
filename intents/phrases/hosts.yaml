mood: question
examples:
  - which machines are there
  - is the build box up
classes:
  hosts: hosts | machines | servers | boxes | computers | remotes | (host | machine | server) (list | status)
  up: >-
    up | down | online | offline | reachable | unreachable | alive | available | connected | responding | there | awake | on |
    accessible | working | running | ok | okay | back | dead | answering
also: <up> | <hosts> | <machine> | remote | ssh | reach | known | configured | set up | use | status | connect | access | run | agents | or not | ones
say: |
  <hosts>
  (is|are|check|see) {host} <up>
  (is|are) (build box|gpu box|box|machine|host|server|vm) (up|down|online|offline|reachable|unreachable|connected)
  (reach|connect to|get to|ssh [to|into]|ping|get through to) {host}
  (status|state|connection|link) {host}
  {host} status
  how is {host}
  what is running {host}
  (which|what) agents (are|run) {host}
  (which|what) (host|machine|server|box) <up>
queried: |
  {host} <up>
