workflow: p
nodes:
  start: {type: start, next: work}
  work: {type: job, config: {topic: pay}, timers: [{after: P1D}], next: [done, {to: declined, outcome: no_funds}, {to: late, outcome: timeout}]}
  done: {type: end}
  declined: {type: end}
  late: {type: end}
---
test: a worker gets the variables, and its own are kept
steps:
  - start: {workflow: p, variables: {id: 3544790567247868102}}
  - restart: {}
  - job: {expect: {topic: pay, attempt: 1, variables: {id: 3544790567247868102}}, complete: {fee: 0.1}}
  - expect: {outcome: done, variables: {fee: 0.1}}
---
test: input, parameters and output choose what crosses
steps:
  - deploy:
      workflow: q
      nodes:
        start: {type: start, next: work}
        work: {type: job, config: {topic: pay, input: [a], parameters: {sum: "{{ b }}", note: "b is {{ b }}"}, output: [kept, b]}}
  - start: {workflow: q, variables: {a: 1, b: 2}}
  - job: {expect: {variables: {a: 1}, parameters: {sum: 2, note: b is 2}}, complete: {kept: 3, extra: 4}}
  - expect: {variables: {kept: 3, b: 2}, unset: [extra]}
---
test: completion_scope keeps a worker's variables on the branch
steps:
  - deploy:
      workflow: q
      nodes:
        start: {type: start, next: work}
        work: {type: job, config: {topic: pay, completion_scope: token}, next: copy}
        copy: {type: variables, config: {set: {y: x}}}
  - start: {workflow: q}
  - job: {complete: {x: 1}}
  - expect: {variables: {y: 1}, unset: [x]}
---
test: a business error takes the flow that names it, with its variables
steps:
  - start: {workflow: p}
  - job: {business_error: {code: no_funds, variables: {short: 5}}}
  - expect: {outcome: declined, variables: {short: 5}}
---
test: a business error takes no plain flow
steps:
  - start: {workflow: p}
  - job: {business_error: {code: frozen}}
  - expect: {incidents: [{node: work, kind: no_route}], visits: {done: 0}}
---
test: a lease keeps the job from others, also across a restart
steps:
  - start: {workflow: p}
  - job: {as: first, lease: PT10M}
  - restart: {}
  - {job: {as: second}, error: not offered}
  - job: {with: first, complete: {}}
  - expect: {outcome: done}
---
test: a lease that runs out is offered again, and the late answer is refused
steps:
  - start: {workflow: p}
  - job: {as: slow, lease: PT1M}
  - advance: PT2M
  - job: {as: quick}
  - {job: {with: slow, complete: {by: slow}}, error: lease}
  - job: {with: quick, complete: {by: quick}}
  - expect: {outcome: done, variables: {by: quick}}
---
test: a heartbeat extends the lease
steps:
  - start: {workflow: p}
  - job: {as: mine, lease: PT1M}
  - advance: PT50S
  - job: {with: mine, heartbeat: PT10M}
  - restart: {down: PT9M}
  - {job: {as: other}, error: not offered}
  - job: {with: mine, complete: {}}
  - expect: {outcome: done}
---
test: a timeout withdraws the job
steps:
  - start: {workflow: p}
  - job: {as: mine, lease: PT1M}
  - fire: {node: work}
  - {job: {with: mine, heartbeat: PT1M}, error: job}
  - expect: {outcome: late, visits: {done: 0}}
