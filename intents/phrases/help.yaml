mood: question
examples:
  - help
  - what can you do
classes:
  commands: >-
    commands | command list | options | features | capabilities | instructions | cheat sheet | menu | manual | voice
    commands | abilities
  topic: agents | answers | permissions | plans | teammates | pings | setup | everything | voice | settings | digests
also: >-
  <commands> | available | kind | kinds | sort | sorts | type | support | supported | understand | use | bot | thing |
  crewcall | say | ask | again | possible | accept | help | examples | exist | list | work | actually | even | else
say: |
  what (can|could|do|should) (i|we) (say|ask|tell you|type|do (here|with (you|this)))
  what can (you|this [bot|thing]|crewcall|the bot) (do|help|handle|understand)
  what (are you|is this [bot]) (able to do|capable of|good for|for)
  (what|which) (things|stuff) (i|you) can (say|ask|do)
  what (i|you) can (say|ask|do)
  what do you (do|understand|support)
  how (do i|to|can i|should i) (use|work|talk to|operate|drive|control) (this|you|it|crewcall|bot)
  how (does|do) (this [thing|bot]|you|it|crewcall) work
  how (this|you|it) (works|work)
  <commands>
  (show|need|give|get|open|want|print) help
  (do not know|not sure|forgot|forget|no idea) (what to say|what i can say|how (to use this|this works)|the commands)
  (explain|describe) (yourself|what you do|how this works)
  what (am i|are we) (allowed|able|supposed|meant) to (say|ask)
  what (am i|are we) (allowed|able) to do
  what (words|phrases|commands) (work|do you (know|understand))
  (give|show) me examples
  (teach|show) me how to use (you|this|it)
  what do you (respond|answer|listen) to
guess: |
  what (am i|are we) (supposed|meant) to do
bare: |
  (help [with|on|about|for] <topic>|more help)
  (help [me] [out]|halp|i am (lost|confused)|help (menu|text|page))
