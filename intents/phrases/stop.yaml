examples:
  - stop everything
  - shut the system down
classes:
  shut: >-
    stop | halt | (shut | power | bring | take | wind | spin | close | tear) down | shutdown | (turn | switch | shut |
    power) off | deactivate | disable | close [up] | pull the plug on
  machine: coordinator | system | crewcall | orchestrator | (whole | entire) thing
also: >-
  down | for (the day | the night | today | tonight | good) | entirely | altogether | state | mode | running | all
say: |
  <shut> <system>
  (shut|power|bring|take|wind|spin|close|turn|switch|set|put|tear) (<system>|it all) (down|off|offline|stopped|to (sleep|bed))
  (kill|end|terminate|quit|exit) <machine>
  <machine> (off|down|stop|offline|shutdown)
  (stop|halt) it all
  (emergency|total|complete) (stop|shutdown)
  full shutdown
  (turn|switch|shut|power) yourself (off|down)
  bring <system> to (a halt|a stop|a standstill)
  (stop|halt) all of it
  (everything|all systems) (off|down)
bare: |
  (stop|shut down|shutdown|power (down|off)|halt|full stop|go offline)
  (pull the plug|lights out|(wind|shut|power) it down)
guess: |
  (kill|end|terminate) (everything|it all)
  (call it a (day|night)|(wrap|pack) (it|everything) up)
  <shut> (service|bridge|operations|things|shop)
  (shut|wind|bring|power|take) (things|service|bridge) down
