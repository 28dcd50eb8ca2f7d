workflow: order
nodes:
  start: {type: start, next: hold}
  hold: {type: wait, next: old}
  old: {type: end}
---
workflow: refund
nodes:
  start: {type: start, next: check}
  check: {type: wait}
---
test: a start with a used idempotency key gives the first instance, also after it has ended
steps:
  - start: {workflow: order, idempotency_key: k, variables: {n: 1}, as: first}
  - restart: {}
  - start: {workflow: order, idempotency_key: k, variables: {n: 2}}
  - signal: {node: hold}
  - {expect: {state: completed, variables: {n: 1}}, of: first}
  - start: {workflow: order, idempotency_key: k, variables: {n: 3}}
  - expect: {state: completed, variables: {n: 1}, visits: {start: 1}}
---
test: an idempotency key belongs to one workflow in one tenant
steps:
  - start: {workflow: order, idempotency_key: k, variables: {n: 1}}
  - start: {workflow: order, idempotency_key: other, variables: {n: 2}}
  - expect: {variables: {n: 2}}
  - start: {workflow: refund, idempotency_key: k, variables: {n: 3}}
  - expect: {waiting: [check], variables: {n: 3}}
  - start: {workflow: order, idempotency_key: k, tenant: acme, variables: {n: 4}}
  - expect: {variables: {n: 4}}
---
test: instances may share a correlation key
steps:
  - start: {workflow: order, correlation_key: order-7, as: first}
  - start: {workflow: order, correlation_key: order-7}
  - signal: {node: hold}
  - expect: {state: completed, correlation_key: order-7}
  - {expect: {state: running, correlation_key: order-7}, of: first}
---
test: each tenant's instance goes its own way
steps:
  - start: {workflow: order, tenant: acme, as: ours}
  - start: {workflow: order, tenant: zenith, as: theirs}
  - {cancel: {}, of: theirs}
  - restart: {}
  - {signal: {node: hold}, of: ours}
  - {expect: {state: completed}, of: ours}
  - {expect: {state: canceled}, of: theirs}
---
test: changed content is the next version, and an instance stays on its own
steps:
  - start: {workflow: order, as: early}
  - deploy:
      workflow: order
      nodes:
        start: {type: start, next: hold}
        hold: {type: wait, next: new}
        new: {type: end}
  - start: {workflow: order}
  - restart: {}
  - signal: {node: hold}
  - expect: {version: 2, outcome: new}
  - {signal: {node: hold}, of: early}
  - {expect: {version: 1, outcome: old}, of: early}
---
test: the same content, in another order and with a layout, makes no version
steps:
  - deploy:
      layout: {hold: {x: 10, y: 20}}
      nodes:
        old: {type: end}
        hold: {next: old, type: wait}
        start: {next: [{to: hold}], type: start}
      workflow: order
  - start: {workflow: order}
  - expect: {version: 1}
---
test: a deploy that is refused makes no version
steps:
  - deploy: {workflow: order, nodes: {start: {type: start, next: nowhere}}}
    error: nowhere
  - start: {workflow: order}
  - expect: {version: 1, waiting: [hold]}
