workflow: basket
variables: {total: 0}
on_message: [{message: add, to: add, payload_variable: price}]
nodes:
  start: {type: start, next: open}
  open: {type: wait}
  add: {type: variables, config: {set: {total: total + price}}}
---
test: each message that was held keeps its own payload
steps:
  - start: {workflow: basket, correlation_key: b-1}
  - suspend: {}
  - message: {name: add, key: b-1, payload: 1}
  - message: {name: add, key: b-1, payload: 10}
  - resume: {}
  - expect: {variables: {total: 11, price: 10}}
---
workflow: patient
nodes:
  start: {type: start, next: work}
  work:
    type: job
    config: {topic: work}
    retry: {max_attempts: 3, backoff: PT1H}
    timers: [{after: PT1M, action: fail}]
---
test: a fail timer does not cut a backoff short
steps:
  - start: {workflow: patient}
  - job: {fail: busy}
  - advance: PT59M
  - {job: {complete: {}}, error: no such job}
  - advance: PT1M
  - job: {expect: {attempt: 2}, complete: {}}
  - expect: {state: completed}
