# A child that a test steers: its payload becomes answer, and its outcome picks the end.
workflow: child
variables: {own: declared}
nodes:
  start: {type: start, next: ask}
  ask:
    type: wait
    config: {payload_variable: answer}
    next: [{to: ask, outcome: again}, {to: refused, outcome: refuse}, {to: broken, outcome: break}, ok]
  ok: {type: end}
  refused: {type: end}
  broken: {type: end, config: {fail: true}}
