test: a cron trigger starts an instance at each match, with its variables
steps:
  - deploy:
      workflow: p
      triggers: [{cron: "30 * * * *", variables: {by: clock}}]
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - advance: PT29M
  - expect: {instances: {p: 0}}
  - advance: PT1M
  - expect: {state: completed, variables: {by: clock}}
  - restart: {}
  - advance: PT2H
  - expect: {instances: {p: 3}}
---
test: overlap skips a match while the last instance runs
steps:
  - deploy:
      workflow: p
      triggers: [{cron: "@hourly"}]
      nodes:
        start: {type: start, next: work}
        work: {type: wait}
  - advance: PT2H
  - restart: {}
  - advance: PT1H
  - expect: {instances: {p: 1}}
  - signal: {node: work}
  - expect: {instances: {p: 1}}
  - advance: PT1H
  - expect: {instances: {p: 2}}
---
test: overlap allow starts one all the same
steps:
  - deploy:
      workflow: p
      triggers: [{cron: "@hourly", overlap: allow}]
      nodes:
        start: {type: start, next: work}
        work: {type: wait}
  - advance: PT3H
  - expect: {instances: {p: 3}}
---
test: downtime gives one start, not a burst
steps:
  - deploy:
      workflow: p
      triggers: [{cron: "@hourly"}]
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - restart: {down: PT5H30M}
  - expect: {instances: {p: 1}}
  - advance: PT30M
  - expect: {instances: {p: 2}}
---
test: a daily 02:30 in Berlin runs once on the day that has none
clock: 2027-03-27T12:00:00Z
steps:
  - deploy:
      workflow: p
      triggers: [{cron: "30 2 * * *", timezone: Europe/Berlin}]
      nodes:
        start: {type: start, next: note}
        note: {type: variables, config: {set: {at: system.now}}}
  - advance: P1D
  - expect: {instances: {p: 1}, variables: {at: "2027-03-28T01:30:00Z"}}
  - advance: P1D
  - expect: {instances: {p: 2}, variables: {at: "2027-03-29T00:30:00Z"}}
---
test: a daily 02:30 in Berlin runs once on the day that has two
clock: 2027-10-30T12:00:00Z
steps:
  - deploy:
      workflow: p
      timezone: Europe/Berlin
      triggers: [{cron: "30 2 * * *"}]
      nodes:
        start: {type: start, next: note}
        note: {type: variables, config: {set: {at: system.now}}}
  - advance: PT13H
  - restart: {}
  - advance: PT11H
  - expect: {instances: {p: 1}, variables: {at: "2027-10-31T00:30:00Z"}}
  - advance: P1D
  - expect: {instances: {p: 2}, variables: {at: "2027-11-01T01:30:00Z"}}
---
test: a new version's triggers replace the old ones
steps:
  - deploy:
      workflow: p
      triggers: [{cron: "@hourly"}]
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - deploy:
      workflow: p
      triggers: [{cron: "@daily"}]
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - advance: P1D
  - expect: {instances: {p: 1}, version: 2}
---
test: a disabled workflow's schedule starts nothing
steps:
  - deploy:
      workflow: p
      triggers: [{cron: "@hourly"}]
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - workflow: {name: p, change: disable}
  - advance: PT3H30M
  - workflow: {name: p, change: enable}
  - expect: {instances: {p: 0}}
  - advance: PT30M
  - expect: {instances: {p: 1}}
---
test: a message trigger starts an instance with the payload and the key, once for an id
steps:
  - deploy:
      workflow: p
      triggers: [{message: ordered, payload_variable: order}]
      nodes:
        start: {type: start, next: work}
        work: {type: wait}
  - message: {name: ordered, key: o-1, payload: {n: 1}, id: m}
  - restart: {}
  - message: {name: ordered, key: o-1, payload: {n: 1}, id: m}
  - expect: {instances: {p: 1}, correlation_key: o-1, variables: {order: {n: 1}}}
---
test: a message that a wait takes starts nothing
steps:
  - deploy:
      workflow: p
      triggers: [{message: ordered}]
      nodes:
        start: {type: start, next: work}
        work: {type: wait, config: {message: ordered}}
  - message: {name: ordered, key: o-1}
  - expect: {waiting: [work]}
  - message: {name: ordered, key: o-1}
  - expect: {instances: {p: 1}, state: completed}
---
test: a message trigger starts the instance in the message's tenant
steps:
  - deploy:
      workflow: p
      triggers: [{message: ordered}]
      nodes:
        start: {type: start, next: note}
        note: {type: variables, config: {set: {tenant: system.tenant}}}
  - message: {name: ordered, tenant: acme}
  - expect: {variables: {tenant: acme}}
