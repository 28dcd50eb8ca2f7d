# Every action on every kind of incident. In each workflow the branch "other" stands by.
workflow: failing
nodes:
  start: {type: start, next: [work, other]}
  work:
    type: variables
    config: {set: {total: price * 2}}
    next: [{to: after}, {to: by_hand, outcome: manual}]
  after: &hold {type: wait}
  by_hand: *hold
  other: *hold
---
test: retry after step_failed runs the task again
steps:
  - start: {workflow: failing}
  - expect: {waiting: [other], incidents: [{node: work, kind: step_failed}]}
  - resolve: {node: work, action: retry, variables: {price: 4}}
  - expect: {waiting: [after, other], variables: {total: 8}, incidents: [], visits: {work: 1}}
---
test: complete after step_failed ends the step with variables and an outcome
steps:
  - start: {workflow: failing}
  - resolve: {node: work, action: complete, variables: {total: 1}, outcome: manual}
  - expect: {waiting: [by_hand, other], variables: {total: 1}, incidents: []}
---
test: skip after step_failed goes on without the task
steps:
  - start: {workflow: failing}
  - resolve: {node: work, action: skip}
  - expect: {waiting: [after, other], unset: [total], incidents: []}
---
test: an open incident keeps the instance from completing
steps:
  - start: {workflow: failing}
  - signal: {node: other}
  - expect: {state: running, waiting: [], incidents: [{node: work}]}
---
test: cancel after step_failed ends that branch alone
steps:
  - start: {workflow: failing}
  - resolve: {node: work, action: cancel}
  - expect: {state: running, waiting: [other], joining: [], incidents: [], visits: {after: 0}}
  - signal: {node: other}
  - expect: {state: completed}
---
test: fail after step_failed fails the instance
steps:
  - start: {workflow: failing}
  - resolve: {node: work, action: fail}
  - expect: {state: failed, waiting: [], joining: [], incidents: []}
---
workflow: lost
variables: {runs: 0, open: false}
nodes:
  start: {type: start, next: [work, other]}
  work:
    type: variables
    config: {set: {runs: runs + 1}}
    next: [{to: after, when: open}, {to: by_hand, outcome: manual}]
  after: &hold {type: wait}
  by_hand: *hold
  other: *hold
---
test: retry after no_route routes again, and does not run the task again
steps:
  - start: {workflow: lost}
  - expect: {incidents: [{node: work, kind: no_route, message: open}]}
  - resolve: {node: work, action: retry, variables: {open: true}}
  - expect: {waiting: [after, other], variables: {runs: 1}, incidents: []}
---
test: complete after no_route routes on the outcome that is given
steps:
  - start: {workflow: lost}
  - resolve: {node: work, action: complete, outcome: manual}
  - expect: {waiting: [by_hand, other], variables: {runs: 1}, incidents: []}
---
test: skip after no_route takes no flow whose condition does not hold
steps:
  - start: {workflow: lost}
  - resolve: {node: work, action: skip}
  - expect: {waiting: [other], incidents: [{node: work, kind: no_route}]}
  - resolve: {node: work, action: skip, variables: {open: true}}
  - expect: {waiting: [after, other], variables: {runs: 1}, incidents: []}
---
test: cancel after no_route ends that branch alone
steps:
  - start: {workflow: lost}
  - resolve: {node: work, action: cancel}
  - expect: {state: running, waiting: [other], joining: [], incidents: [], visits: {after: 0}}
  - signal: {node: other}
  - expect: {state: completed}
---
test: fail after no_route fails the instance
steps:
  - start: {workflow: lost}
  - resolve: {node: work, action: fail}
  - expect: {state: failed, waiting: [], joining: [], incidents: []}
---
workflow: stuck
nodes:
  start: {type: start, next: [fork, other]}
  fork: {next: [a, b]}
  a: {next: meet}
  b: {next: [{to: meet, when: "false"}, {to: away, else: true}]}
  away: {type: end}
  meet:
    type: variables
    join: wait_all
    config: {set: {ran: true}}
    next: [{to: after}, {to: by_hand, outcome: manual}]
  after: &hold {type: wait}
  by_hand: *hold
  other: *hold
---
test: retry after join_stuck finds the join stuck again
steps:
  - start: {workflow: stuck}
  - expect: {joining: [meet], incidents: [{node: meet, kind: join_stuck}]}
  - resolve: {node: meet, action: retry}
  - expect: {joining: [meet], incidents: [{node: meet, kind: join_stuck}], visits: {meet: 0}}
---
test: complete after join_stuck ends the step in place of its task
steps:
  - start: {workflow: stuck}
  - resolve: {node: meet, action: complete, variables: {note: forced}, outcome: manual}
  - expect: {waiting: [by_hand, other], joining: [], variables: {note: forced}, unset: [ran], incidents: []}
---
test: skip after join_stuck fires with what has arrived
steps:
  - start: {workflow: stuck}
  - resolve: {node: meet, action: skip}
  - expect: {waiting: [after, other], joining: [], variables: {ran: true}, incidents: []}
---
test: cancel after join_stuck ends that branch alone
steps:
  - start: {workflow: stuck}
  - resolve: {node: meet, action: cancel}
  - expect: {state: running, waiting: [other], joining: [], incidents: [], visits: {after: 0}}
  - signal: {node: other}
  - expect: {state: completed}
---
test: fail after join_stuck fails the instance
steps:
  - start: {workflow: stuck}
  - resolve: {node: meet, action: fail}
  - expect: {state: failed, waiting: [], joining: [], incidents: []}
