workflow: p
nodes:
  start: {type: start, next: [a, b]}
  a: {type: wait, next: meet}
  b: {type: wait, next: meet}
  meet: {join: {type: timeout, after: PT1H, remaining: ignore}, next: [{to: some, outcome: partial}, all]}
  some: {type: wait}
  all: {type: wait}
---
test: a timeout join that has everything fires at once, and not again
steps:
  - start: {workflow: p}
  - signal: {node: a}
  - signal: {node: b}
  - advance: P1D
  - expect: {waiting: [all]}
---
test: with remaining ignore a late token is absorbed
steps:
  - start: {workflow: p}
  - signal: {node: a}
  - restart: {down: PT1H}
  - expect: {waiting: [b, some]}
  - signal: {node: b}
  - advance: P1D
  - expect: {waiting: [some], joining: [], visits: {meet: 1}}
---
test: losing the last awaited token fires it before its time
steps:
  - start: {workflow: p}
  - signal: {node: a}
  - cancel: {node: b}
  - expect: {waiting: [all]}
---
test: an operator fires it early, and remaining holds
steps:
  - start: {workflow: p}
  - signal: {node: a}
  - fire: {node: meet}
  - expect: {waiting: [b, some]}
