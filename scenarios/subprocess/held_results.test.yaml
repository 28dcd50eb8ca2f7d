workflow: booking
on_cancel: tidy
nodes:
  start: {type: start, next: pay}
  pay: {type: job, config: {topic: pay}, compensate: refund, next: confirm}
  confirm: {type: wait, next: undo}
  undo: {type: compensate}
  refund: {type: job, config: {topic: refund}}
  tidy: {type: wait}
---
test: a result that came while its token was frozen is undone
steps:
  - start: {workflow: booking}
  - job: {node: pay, as: paying}
  - cancel: {}
  - job: {with: paying, complete: {receipt: r-1}}
  - restart: {}
  - signal: {node: tidy}
  - job: {node: refund, expect: {variables: {receipt: r-1}}, complete: {}}
  - expect: {state: canceled, visits: {refund: 1, confirm: 0}}
---
test: an undoing whose result came while it was frozen is not run again
steps:
  - start: {workflow: booking}
  - job: {node: pay, complete: {}}
  - signal: {node: confirm}
  - job: {node: refund, as: refunding}
  - cancel: {}
  - job: {with: refunding, complete: {}}
  - signal: {node: tidy}
  - restart: {}
  - expect: {state: canceled, visits: {refund: 1}}
---
workflow: flaky
nodes:
  start: {type: start, next: try}
  try: {type: wait, next: [{to: broken, outcome: broken}, {to: fine}]}
  fine: {type: end}
  broken: {type: end, config: {fail: true}}
---
workflow: batch
variables: {answer: stale}
nodes:
  start: {type: start, next: each}
  each:
    type: subprocess
    config: {process: flaky, state_variable: how}
    retry: {max_attempts: 2}
    for_each: {in: [1], collect: [{from: answer, into: answers}]}
---
test: retry replaces a failed child, and state_variable does not pass its failure off as success
steps:
  - start: {workflow: batch}
  - {in: each, signal: {node: try, outcome: broken}}
  - {in: each, signal: {node: try, outcome: broken}}
  - expect: {children: {each: 2}, incidents: [{node: each, kind: child_failed}]}
---
test: an item that lacks a value does not collect the instance's
steps:
  - start: {workflow: batch}
  - {in: each, signal: {node: try}}
  - expect: {state: completed, variables: {answers: [null]}}
