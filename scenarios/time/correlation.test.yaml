workflow: p
nodes:
  start: {type: start, next: ask}
  ask: {type: wait, config: {message: paid, payload_variable: got}}
---
test: a message needs both the name and the key
steps:
  - start: {workflow: p, correlation_key: a}
  - message: {name: paid, key: b}
  - message: {name: sent, key: a}
  - message: {name: paid}
  - expect: {waiting: [ask]}
  - restart: {}
  - message: {name: paid, key: a, payload: {sum: 0.1}}
  - expect: {state: completed, variables: {got: {sum: 0.1}}}
---
test: key is a template, in place of the correlation key
steps:
  - deploy:
      workflow: q
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, config: {message: paid, key: "inv-{{ order.id }}"}}
  - start: {workflow: q, correlation_key: a, variables: {order: {id: 7}}}
  - message: {name: paid, key: a}
  - expect: {waiting: [ask]}
  - message: {name: paid, key: inv-7}
  - expect: {state: completed}
---
test: kept messages are taken oldest first, once each
steps:
  - message: {name: paid, key: a, payload: 1}
  - message: {name: paid, key: a, payload: 2}
  - start: {workflow: p, correlation_key: a}
  - expect: {variables: {got: 1}}
  - restart: {}
  - start: {workflow: p, correlation_key: a}
  - expect: {variables: {got: 2}}
  - start: {workflow: p, correlation_key: a}
  - expect: {waiting: [ask]}
---
test: a message is kept for a day, or for its ttl
steps:
  - message: {name: paid, key: a}
  - message: {name: paid, key: b}
  - message: {name: paid, key: c, ttl: P3D}
  - advance: PT23H59M
  - start: {workflow: p, correlation_key: a}
  - expect: {state: completed}
  - restart: {down: PT2M}
  - start: {workflow: p, correlation_key: b}
  - expect: {waiting: [ask]}
  - start: {workflow: p, correlation_key: c}
  - expect: {state: completed}
---
test: with a ttl of zero a message is not kept
steps:
  - message: {name: paid, key: a, ttl: 0}
  - start: {workflow: p, correlation_key: a}
  - expect: {waiting: [ask]}
---
test: an id is remembered across a restart
steps:
  - message: {name: paid, key: a, id: m}
  - start: {workflow: p, correlation_key: a}
  - expect: {state: completed}
  - restart: {}
  - start: {workflow: p, correlation_key: a}
  - message: {name: paid, key: a, id: m}
  - expect: {waiting: [ask]}
---
test: messages and their ids stay in their tenant
steps:
  - start: {workflow: p, correlation_key: a, tenant: acme}
  - message: {name: paid, key: a, id: m, tenant: other}
  - message: {name: paid, key: a, id: m}
  - expect: {waiting: [ask]}
  - message: {name: paid, key: a, id: m, tenant: acme}
  - expect: {state: completed}
---
test: a wait that a signal or a cancel has ended takes no message
steps:
  - start: {workflow: p, correlation_key: a}
  - signal: {node: ask}
  - start: {workflow: p, correlation_key: a}
  - cancel: {}
  - message: {name: paid, key: a, payload: 1}
  - start: {workflow: p, correlation_key: a}
  - expect: {variables: {got: 1}}
---
test: the oldest wait is the first to park, not the first to start
steps:
  - deploy:
      workflow: q
      nodes:
        start: {type: start, next: go}
        go: {type: wait, next: ask}
        ask: {type: wait, config: {message: paid}}
  - start: {workflow: q, correlation_key: a, as: early}
  - start: {workflow: q, correlation_key: a}
  - signal: {node: go}
  - advance: PT1M
  - {of: early, signal: {node: go}}
  - restart: {}
  - message: {name: paid, key: a}
  - expect: {state: completed}
  - {of: early, expect: {waiting: [ask]}}
