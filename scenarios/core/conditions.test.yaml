# Each condition that holds sends a token to the node of its name.
workflow: order
nodes:
  start:
    type: start
    next:
      - {to: eq, when: {type: comparison, variable: x, operator: "==", value: 5}}
      - {to: ne, when: {type: comparison, variable: x, operator: "!=", value: 5}}
      - {to: lt, when: {type: comparison, variable: x, operator: "<", value: 5}}
      - {to: le, when: {type: comparison, variable: x, operator: "<=", value: 5}}
      - {to: gt, when: {type: comparison, variable: x, operator: ">", value: 5}}
      - {to: ge, when: {type: comparison, variable: x, operator: ">=", value: 5}}
      - {to: in, when: {type: comparison, variable: x, operator: in, value: [4, 5]}}
      - {to: none, else: true}
  eq: &hold {type: wait}
  ne: *hold
  lt: *hold
  le: *hold
  gt: *hold
  ge: *hold
  in: *hold
  none: *hold
---
test: each operator of order holds on its own side of the value
steps:
  - start: {workflow: order, variables: {x: 4}}
  - expect: {waiting: [ne, lt, le, in]}
  - start: {workflow: order, variables: {x: 5.0}}
  - expect: {waiting: [eq, le, ge, in]}
  - start: {workflow: order, variables: {x: 5.01}}
  - expect: {waiting: [ne, gt, ge]}
---
test: no comparison with a value holds on a variable that is not set
steps:
  - start: {workflow: order}
  - expect: {waiting: [none], incidents: []}
---
workflow: presence
nodes:
  start:
    type: start
    next:
      - {to: set, when: {type: comparison, variable: x, operator: set}}
      - {to: not_set, when: {type: comparison, variable: x, operator: not_set}}
      - {to: empty, when: {type: comparison, variable: x, operator: empty}}
      - {to: not_empty, when: {type: comparison, variable: x, operator: not_empty}}
  set: {type: wait}
  not_set: {type: wait}
  empty: {type: wait}
  not_empty: {type: wait}
---
test: a variable that is not set is empty, and 0 and false are not
steps:
  - start: {workflow: presence}
  - expect: {waiting: [not_set, empty]}
  - start: {workflow: presence, variables: {x: 0}}
  - expect: {waiting: [set, not_empty]}
  - start: {workflow: presence, variables: {x: false}}
  - expect: {waiting: [set, not_empty]}
  - start: {workflow: presence, variables: {x: ""}}
  - expect: {waiting: [set, empty]}
  - start: {workflow: presence, variables: {x: []}}
  - expect: {waiting: [set, empty]}
---
workflow: tagged
nodes:
  start:
    type: start
    next:
      - {to: has, when: {type: comparison, variable: order.tags, operator: contains, value: rush}}
      - {to: lacks, else: true}
  has: {type: end}
  lacks: {type: end}
---
test: contains looks into a list or a text
steps:
  - start: {workflow: tagged, variables: {order: {tags: [gift, rush]}}}
  - expect: {outcome: has}
  - start: {workflow: tagged, variables: {order: {tags: [brush]}}}
  - expect: {outcome: lacks}
  - start: {workflow: tagged, variables: {order: {tags: a rush job}}}
  - expect: {outcome: has}
  - start: {workflow: tagged}
  - expect: {outcome: lacks}
---
workflow: ayes
nodes:
  start: {type: start, next: route}
  route:
    type: exclusive
    next:
      - {to: carried, when: {type: count, variable: votes, value: aye, operator: ">=", count: 2}}
      - {to: shunned, when: {type: count, variable: votes, value: aye, operator: "==", count: 0}}
      - {to: lost, else: true}
  carried: {type: end}
  shunned: {type: end}
  lost: {type: end}
---
test: count compares how many items equal a value
steps:
  - start: {workflow: ayes, variables: {votes: [aye, nay, aye]}}
  - expect: {outcome: carried}
  - start: {workflow: ayes, variables: {votes: [aye, nay, nay]}}
  - expect: {outcome: lost}
  - start: {workflow: ayes, variables: {votes: []}}
  - expect: {outcome: shunned}
---
workflow: either
nodes:
  start:
    type: start
    next:
      - to: some
        when: {type: any, conditions: [a > 1, {type: comparison, variable: b, operator: set}]}
      - {to: neither, else: true}
  some: {type: end}
  neither: {type: end}
---
test: any holds when one of its conditions does
steps:
  - start: {workflow: either, variables: {a: 2}}
  - expect: {outcome: some}
  - start: {workflow: either, variables: {a: 0, b: 0}}
  - expect: {outcome: some}
  - start: {workflow: either, variables: {a: 0}}
  - expect: {outcome: neither}
---
test: a condition that fails within any fails the step
steps:
  - start: {workflow: either, variables: {b: 0}}
  - expect: {incidents: [{node: start, kind: step_failed}], visits: {some: 0, neither: 0}}
---
workflow: lottery
variables: {n: 0, open: true}
nodes:
  start: {type: start, next: draw}
  draw:
    type: variables
    config: {set: {n: n + 1}}
    split: {type: weighted, weights: {never: 0, heads: 1, tails: 1, shut: 1000}}
    next: [never, heads, tails, {to: shut, when: not open}]
  heads: {type: variables, config: {set: {saw_heads: true}}, next: again}
  tails: {type: variables, config: {set: {saw_tails: true}}, next: again}
  again: {next: [{to: draw, when: n < 64}, {to: done, else: true}]}
  never: {type: end}
  shut: {type: end}
  done: {type: end}
---
test: weighted takes one live flow each time, and never one that weighs nothing
steps:
  - start: {workflow: lottery}
  - expect:
      outcome: done
      variables: {saw_heads: true, saw_tails: true}
      visits: {draw: 64, again: 64, never: 0, shut: 0}
