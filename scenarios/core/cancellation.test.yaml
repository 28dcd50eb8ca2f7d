workflow: pair
nodes:
  start: {type: start, next: [a, b]}
  a: {type: wait, next: done}
  b: {type: wait, next: done}
  done: {type: end}
---
test: canceling a token leaves the others, and the instance completes with them
steps:
  - start: {workflow: pair}
  - cancel: {node: a}
  - expect: {state: running, waiting: [b]}
  - signal: {node: a, claimed: false}
  - signal: {node: b}
  - expect: {state: completed, outcome: done, visits: {done: 1}}
---
test: an instance whose last token is canceled before any branch has ended is canceled
steps:
  - start: {workflow: pair}
  - cancel: {node: a}
  - cancel: {node: b}
  - expect: {state: canceled, outcome: null}
---
test: an instance whose last token is canceled after a branch has ended is completed
steps:
  - start: {workflow: pair}
  - signal: {node: a}
  - cancel: {node: b}
  - expect: {state: completed, outcome: done}
---
test: canceling an instance that has ended changes nothing
steps:
  - start: {workflow: pair}
  - cancel: {}
  - cancel: {}
  - expect: {state: canceled}
  - start: {workflow: pair}
  - signal: {node: a}
  - signal: {node: b}
  - cancel: {}
  - expect: {state: completed, outcome: done}
---
workflow: crowd
nodes:
  start: {type: start, next: [ask, ask, ask]}
  ask: {type: wait, config: {payload_variable: answer, completion_scope: token}, next: meet}
  meet: {join: matching, collect: {from: answer, into: answers}, next: done}
  done: {type: end}
---
test: a node that holds several tokens does not name one
steps:
  - start: {workflow: crowd}
  - {signal: {node: ask}, error: several}
  - {cancel: {node: ask}, error: several}
  - expect: {waiting: [ask, ask, ask]}
---
test: a join decides again when a token that it awaits is canceled
steps:
  - start: {workflow: crowd}
  - signal: {node: ask, nth: 2, payload: third}
  - signal: {node: ask, nth: 0, payload: first}
  - expect: {waiting: [ask], joining: [meet, meet]}
  - cancel: {node: ask}
  - expect: {state: completed, outcome: done, variables: {answers: [first, third]}}
