# Every action on a step_limit incident. Each start takes 100,000 steps.
workflow: spinning
variables: {forever: true}
nodes:
  start: {type: start, next: [spin, other]}
  spin: {next: [{to: spin, when: forever}, {to: after, else: true}, {to: by_hand, outcome: manual}]}
  after: &hold {type: wait}
  by_hand: *hold
  other: *hold
---
test: retry after step_limit goes on from there
steps:
  - start: {workflow: spinning}
  - expect: {waiting: [other], incidents: [{node: spin, kind: step_limit}]}
  - resolve: {node: spin, action: retry, variables: {forever: false}}
  - expect: {waiting: [after, other], incidents: []}
---
test: complete after step_limit leaves by the outcome that is given
steps:
  - start: {workflow: spinning}
  - resolve: {node: spin, action: complete, outcome: manual}
  - expect: {waiting: [by_hand, other], incidents: []}
---
test: skip after step_limit goes on without the task
steps:
  - start: {workflow: spinning}
  - resolve: {node: spin, action: skip, variables: {forever: false}}
  - expect: {waiting: [after, other], incidents: []}
---
test: cancel after step_limit ends that branch alone
steps:
  - start: {workflow: spinning}
  - resolve: {node: spin, action: cancel}
  - expect: {state: running, waiting: [other], joining: [], incidents: []}
  - signal: {node: other}
  - expect: {state: completed}
---
test: fail after step_limit fails the instance
steps:
  - start: {workflow: spinning}
  - resolve: {node: spin, action: fail}
  - expect: {state: failed, waiting: [], joining: [], incidents: []}
