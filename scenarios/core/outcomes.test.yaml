workflow: sorter
variables: {big: false}
nodes:
  start: {type: start, next: ask}
  ask:
    type: wait
    next:
      - {to: listed, outcome: [red, green]}
      - {to: big_green, outcome: green, when: big}
      - {to: big_blue, outcome: blue, when: big}
      - {to: big_pink, outcome: pink, when: big}
      - {to: small_pink, outcome: pink, when: not big}
      - {to: plain, when: big}
      - {to: other, else: true}
  listed: &hold {type: wait}
  big_green: *hold
  big_blue: *hold
  big_pink: *hold
  small_pink: *hold
  plain: *hold
  other: *hold
---
test: every flow that names the outcome is considered, alone or in a list
steps:
  - start: {workflow: sorter, variables: {big: true}}
  - signal: {node: ask, outcome: red}
  - expect: {waiting: [listed]}
  - start: {workflow: sorter, variables: {big: true}}
  - signal: {node: ask, outcome: green}
  - expect: {waiting: [listed, big_green]}
  - start: {workflow: sorter}
  - signal: {node: ask, outcome: pink}
  - expect: {waiting: [small_pink]}
---
test: an outcome that no flow names, or none, goes to the flows that name none
steps:
  - start: {workflow: sorter, variables: {big: true}}
  - signal: {node: ask, outcome: mauve}
  - expect: {waiting: [plain]}
  - start: {workflow: sorter, variables: {big: true}}
  - signal: {node: ask}
  - expect: {waiting: [plain]}
---
test: an else that names no outcome is live when no other flow is
steps:
  - start: {workflow: sorter}
  - signal: {node: ask, outcome: blue}
  - expect: {waiting: [other]}
  - start: {workflow: sorter}
  - signal: {node: ask}
  - expect: {waiting: [other]}
---
test: a strict outcome takes neither a plain flow nor a plain else
steps:
  - start: {workflow: sorter, variables: {big: true}}
  - signal: {node: ask, outcome: timeout}
  - expect: {waiting: [], incidents: [{node: ask, kind: no_route, message: timeout}]}
  - start: {workflow: sorter}
  - signal: {node: ask, outcome: canceled}
  - expect: {waiting: [], incidents: [{node: ask, kind: no_route, message: canceled}]}
  - start: {workflow: sorter}
  - signal: {node: ask, outcome: no_quorum}
  - expect: {waiting: [], incidents: [{node: ask, kind: no_route, message: no_quorum}]}
---
workflow: fallback
variables: {big: false}
nodes:
  start: {type: start, next: ask}
  ask:
    type: wait
    next:
      - {to: large, outcome: [approved, timeout], when: big}
      - {to: small, outcome: [approved, timeout], else: true}
      - {to: plain, when: big}
  large: {type: end}
  small: {type: end}
  plain: {type: end}
---
test: an else that names an outcome serves that outcome alone, also a strict one
steps:
  - start: {workflow: fallback, variables: {big: true}}
  - signal: {node: ask, outcome: approved}
  - expect: {outcome: large, visits: {small: 0, plain: 0}}
  - start: {workflow: fallback}
  - signal: {node: ask, outcome: timeout}
  - expect: {outcome: small}
  - start: {workflow: fallback}
  - signal: {node: ask, outcome: rejected}
  - expect: {incidents: [{node: ask, kind: no_route, message: big}], visits: {small: 0}}
---
workflow: last
nodes:
  start: {type: start, next: ask}
  ask: {type: wait}
---
test: a node with no flows ends its branch, unless its outcome is strict and not timeout
steps:
  - start: {workflow: last}
  - signal: {node: ask, outcome: approved}
  - expect: {state: completed, outcome: null}
  - start: {workflow: last}
  - signal: {node: ask, outcome: timeout}
  - expect: {state: completed}
  - start: {workflow: last}
  - signal: {node: ask, outcome: canceled}
  - expect: {state: running, incidents: [{node: ask, kind: no_route}]}
---
workflow: ends
nodes:
  start: {type: start, next: [a, b]}
  a: {type: wait, next: named}
  b: {type: wait, next: [{to: unnamed}, {to: broken, outcome: bad}]}
  named: {type: end, config: {outcome: fine}}
  unnamed: {type: end}
  broken: {type: end, config: {fail: true}}
---
test: the instance has the outcome of the last end that was reached
steps:
  - start: {workflow: ends}
  - signal: {node: a}
  - expect: {state: running, outcome: null}
  - signal: {node: b}
  - expect: {state: completed, outcome: unnamed}
  - start: {workflow: ends}
  - signal: {node: b}
  - signal: {node: a}
  - expect: {state: completed, outcome: fine}
---
test: an end with fail fails the instance
steps:
  - start: {workflow: ends}
  - signal: {node: b, outcome: bad}
  - expect: {state: failed, outcome: broken, waiting: []}
---
workflow: promise
outputs:
  priced: {total: {type: number}}
nodes:
  start: {type: start, next: [{to: priced, when: wanted}, {to: dropped, else: true}]}
  priced: {type: end}
  dropped: {type: end}
---
test: an end fails unless the outputs of its outcome are as declared
steps:
  - start: {workflow: promise, variables: {wanted: true, total: 5}}
  - expect: {state: completed, outcome: priced}
  - start: {workflow: promise, variables: {wanted: false}}
  - expect: {state: completed, outcome: dropped}
  - start: {workflow: promise, variables: {wanted: true, total: five}}
  - expect: {state: running, incidents: [{node: priced, kind: step_failed, message: total}]}
  - start: {workflow: promise, variables: {wanted: true}}
  - expect: {state: running, incidents: [{node: priced, kind: step_failed, message: total}]}
  - resolve: {node: priced, action: retry, variables: {total: 5}}
  - expect: {state: completed, outcome: priced}
