workflow: p
on_message: [{message: note, to: read, payload_variable: text}, {message: stop, to: stopped, interrupt: true}]
nodes:
  start: {type: start, next: work}
  work: {type: wait, timers: [{after: PT1H, action: notify}]}
  read: {type: notify, config: {message: "{{ text }}"}}
  stopped: {type: wait}
---
test: each message starts a token beside the others
steps:
  - start: {workflow: p, correlation_key: a}
  - message: {name: note, key: a, payload: one}
  - message: {name: note, key: b, payload: other}
  - restart: {}
  - message: {name: note, key: a, payload: two}
  - expect: {waiting: [work], emitted: [{message: one}, {message: two}]}
---
test: interrupt cancels the other tokens
steps:
  - start: {workflow: p, correlation_key: a}
  - message: {name: stop, key: a}
  - advance: P1D
  - expect: {state: running, waiting: [stopped], notifications: {work: 0}}
---
test: an instance that has ended hears nothing
steps:
  - start: {workflow: p, correlation_key: a}
  - signal: {node: work}
  - message: {name: stop, key: a}
  - expect: {state: completed, visits: {stopped: 0}}
---
test: a suspended instance hears when it is resumed
steps:
  - start: {workflow: p, correlation_key: a}
  - suspend: {}
  - message: {name: stop, key: a}
  - restart: {}
  - expect: {waiting: [work]}
  - resume: {}
  - expect: {waiting: [stopped]}
