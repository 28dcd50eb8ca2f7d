workflow: brittle
on_failure: fail
variables: {handle: false}
nodes:
  start: {type: start, next: [other, work]}
  other: {type: wait}
  work:
    type: variables
    config: {set: {total: price * 2}}
    next: [{to: done}, {to: recovered, outcome: failed, when: handle}]
  done: {type: end}
  recovered: {type: wait}
---
test: with on_failure fail, a failed step that no flow handles fails the instance
steps:
  - start: {workflow: brittle}
  - expect: {state: failed, waiting: [], incidents: [], visits: {done: 0}}
---
test: a flow that handles the failure comes before on_failure
steps:
  - start: {workflow: brittle, variables: {handle: true}}
  - expect: {state: running, waiting: [other, recovered], incidents: []}
---
workflow: reporting
nodes:
  start: {type: start, next: [work, bystander]}
  work:
    type: variables
    config: {set: {total: price * 2}}
    next: {to: report, outcome: failed}
  report:
    type: variables
    config:
      set: {where: error.node, has_code: error.code != "", names_it: error.message contains "price"}
  bystander: {type: wait, next: look}
  look: {type: variables, config: {set: {seen: 'error?.node ?? "nothing"'}}}
---
test: the error is set on the branch that failed, and on no other
steps:
  - start: {workflow: reporting}
  - signal: {node: bystander}
  - expect:
      state: completed
      variables: {where: work, has_code: true, names_it: true, seen: nothing}
      unset: [error]
---
workflow: careless
nodes:
  start: {type: start, next: work}
  work:
    type: variables
    config: {set: {total: price * 2}}
    next: [{to: shipped}, {to: other, else: true}]
  shipped: {type: end}
  other: {type: end}
---
test: a failed step takes neither a plain flow nor a plain else
steps:
  - start: {workflow: careless}
  - expect: {state: running, incidents: [{node: work, kind: step_failed, message: price}], visits: {shipped: 0, other: 0}}
