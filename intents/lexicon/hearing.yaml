# Slips that spelling and sound do not find, or that turn one real word into another.
# The word that was meant, then what gets written for it.
misheard:
  context: contacts contact contest content contexts contents contexto
  an: and in on
  agent: asian urgent agents aging engine ancient
  stuck: stack stock
  tell: tel till til tall tale tail teal dell tells hotel
  kill: kil keel kiln kell kills gil gill cul kyl chill
  diff: dif def deaf div dip death tiff
  status: statues statue stats stratus
  claude: cloud clod clawed claud clyde clord
  plan: plane plant plain planned clan pan
  pause: paws pores pours pose cause
  mute: moot newt mood meet
  compact: compacted contact combat impact
  screen: scream screams green
  digest: digests suggest
  opus: opis opas oppas octopus
  sonnet: sonic sonet senate sonnets
  haiku: hiku hyku hikew
  glm: gln glam glim jlm gml gm
  coder: coda code decoder quarter
  deny: denied dinner denny
  approve: prove improve approved approves
  to: too two
  for: four fir fore fro
  write: right
  new: knew
  what: watt
  read: red reed
  the: de da
  does: dose
  from: form
  quiet: quite
  start: star starts stat
  stop: stopp stops
  back: bag
  ask: asked asks
  have: half
  check: czech cheque jack
  switch: which witch
  run: ran rum
  cancel: council counsel
  let: lit
  where: were wear
  week: weak
  hour: our
  hours: ours

# Far slips, tried only on a transcript that made no sense.
garbled:
  kill: hell hill heal heel gel girl call cool coal kale
  show: shell shoe
  let: that lets bet
  tell: hell
  sonnet: site sight
  how: her pause
  her: your
  escape: estate
  grant: brat
  talk: hawk
  claude: cord called

# How letters come out when a name is spelt aloud.
letters:
  a: ay
  b: bee be
  c: see sea cee
  d: dee
  e: ee
  f: ef eff
  g: gee
  h: aitch
  i: eye
  j: jay
  k: kay
  l: el ell elle
  n: en
  o: oh
  p: pee pea
  q: cue queue
  r: are ar
  s: es ess
  t: tee tea
  u: you
  v: vee
  x: ex
  y: why
  z: zed zee
  "2": two
  "3": three
  "4": four
  "1": one
