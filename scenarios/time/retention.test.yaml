workflow: p
nodes:
  start: {type: start, next: ask}
  ask: {type: wait, next: [done, {to: bad, outcome: bad}]}
  done: {type: end}
  bad: {type: variables, config: {set: {x: missing}}}
---
workflow: quick
nodes:
  start: {type: start, next: done}
  done: {type: end}
---
test: nothing is deleted by default
steps:
  - start: {workflow: quick}
  - advance: P10Y
  - sweep: {deleted: 0}
  - expect: {instances: {quick: 1}}
---
test: an instance is kept for its state's time, from when it ended
steps:
  - retention: {completed: P1D, canceled: P7D}
  - start: {workflow: p, as: done}
  - start: {workflow: p}
  - cancel: {}
  - advance: P2D
  - {of: done, signal: {node: ask}}
  - restart: {down: PT23H}
  - sweep: {}
  - expect: {instances: {p: 2}}
  - advance: PT2H
  - sweep: {}
  - expect: {instances: {p: 1}, state: canceled}
---
test: a running instance and an open incident are never taken
steps:
  - retention: {completed: 1, canceled: 1, failed: 1}
  - start: {workflow: p}
  - start: {workflow: p}
  - signal: {node: ask, outcome: bad}
  - advance: P1D
  - sweep: {}
  - expect: {instances: {p: 2}}
  - resolve: {action: fail}
  - advance: P1D
  - sweep: {}
  - expect: {instances: {p: 1}}
---
test: a tenant's policy wins over the site's
steps:
  - retention: {completed: P1D}
  - retention: {tenant: acme, completed: forever}
  - start: {workflow: quick}
  - start: {workflow: quick, tenant: acme}
  - advance: P2D
  - sweep: {}
  - expect: {instances: {quick: 1}, state: completed}
---
test: a workflow's policy wins over the site's
steps:
  - retention: {completed: P1D}
  - deploy:
      workflow: long
      retention: {completed: P30D}
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - start: {workflow: long}
  - start: {workflow: quick}
  - advance: P2D
  - sweep: {}
  - expect: {instances: {long: 1, quick: 0}}
  - advance: P29D
  - sweep: {}
  - expect: {instances: {long: 0}}
---
test: a hold keeps an instance until it is lifted
steps:
  - retention: {completed: P1D}
  - start: {workflow: quick}
  - hold: true
  - restart: {down: P2D}
  - sweep: {deleted: 0}
  - {delete: {}, error: held}
  - hold: false
  - sweep: {deleted: 1}
---
test: a dry run counts and deletes nothing
steps:
  - retention: {completed: P1D}
  - start: {workflow: quick}
  - advance: P2D
  - sweep: {dry_run: true, deleted: 1}
  - expect: {instances: {quick: 1}}
---
test: a running instance cannot be deleted
steps:
  - start: {workflow: p}
  - {delete: {}, error: running}
