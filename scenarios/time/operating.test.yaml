workflow: p
nodes:
  start: {type: start, next: ask}
  ask: {type: wait, config: {message: go}, timers: [{after: PT2H}, {after: PT1H, action: notify}], next: [done, {to: late, outcome: timeout}]}
  side: {type: notify, config: {message: "{{ why }}"}}
  done: {type: end}
  late: {type: end}
---
workflow: work
nodes:
  start: {type: start, next: job}
  job: {type: job, config: {topic: t}, next: call}
  call: {type: http, config: {url: "https://shop.test/a"}}
---
test: a suspended instance refuses signals
steps:
  - start: {workflow: p}
  - suspend: {}
  - restart: {}
  - {signal: {node: ask}, error: suspended}
  - resume: {}
  - signal: {node: ask}
  - expect: {outcome: done}
---
test: timers are held until resume
steps:
  - start: {workflow: p}
  - suspend: {}
  - advance: P1D
  - expect: {state: suspended, notifications: {ask: 0}}
  - resume: {}
  - expect: {outcome: late, notifications: {ask: 1}}
---
test: a timer that is not yet due keeps its deadline through a suspension
steps:
  - start: {workflow: p}
  - suspend: {}
  - advance: PT30M
  - resume: {}
  - advance: PT90M
  - expect: {outcome: late}
---
test: a message is held until resume, even past its ttl
steps:
  - start: {workflow: p}
  - suspend: {}
  - message: {name: go, ttl: PT1M}
  - restart: {down: PT10M}
  - expect: {state: suspended}
  - resume: {}
  - expect: {outcome: done}
---
test: a job's result is held until resume
steps:
  - start: {workflow: work}
  - job: {as: mine}
  - suspend: {}
  - job: {with: mine, complete: {x: 1}}
  - restart: {}
  - expect: {unset: [x], visits: {call: 0}}
  - resume: {}
  - expect: {waiting: [call], variables: {x: 1}}
---
test: while suspended no job is offered and no call is made
steps:
  - start: {workflow: work}
  - suspend: {}
  - {job: {complete: {}}, error: not offered}
  - resume: {}
  - job: {complete: {}}
  - suspend: {}
  - {http: {}, error: not made}
  - resume: {}
  - http: {}
  - expect: {state: completed}
---
test: a suspended instance can be canceled
steps:
  - start: {workflow: p}
  - suspend: {}
  - cancel: {}
  - expect: {state: canceled}
  - {suspend: {}, error: canceled}
---
test: fire fires the timer that is due next, which does not fire again
steps:
  - start: {workflow: p}
  - fire: {node: ask}
  - advance: PT90M
  - expect: {waiting: [ask], notifications: {ask: 1}}
---
test: fire takes a timer by its place
steps:
  - start: {workflow: p}
  - fire: {node: ask, timer: 0}
  - expect: {outcome: late, notifications: {ask: 0}}
---
test: fire ends a sleep, and a backoff
steps:
  - deploy:
      workflow: q
      nodes:
        start: {type: start, next: nap}
        nap: {type: sleep, config: {after: P1D}, next: job}
        job: {type: job, config: {topic: t}, retry: {backoff: P1D}}
  - start: {workflow: q}
  - fire: {}
  - job: {fail: busy}
  - fire: {}
  - job: {expect: {attempt: 2}, complete: {}}
  - expect: {state: completed}
---
test: spawn starts a token at a node, with its variables
steps:
  - start: {workflow: p}
  - spawn: {node: side, variables: {why: asked}}
  - expect: {waiting: [ask], emitted: [{node: side, message: asked}]}
  - {spawn: {node: sied}, error: side}
---
test: a queued instance does all that a synchronous one does
steps:
  - deploy:
      workflow: q
      execution: queued
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, config: {payload_variable: n}, next: add}
        add: {type: variables, config: {set: {n: n + 1}}, next: nap}
        nap: {type: sleep, config: {after: PT1H}}
  - start: {workflow: q}
  - restart: {}
  - signal: {node: ask, payload: 1}
  - signal: {node: ask, claimed: false}
  - advance: PT1H
  - expect: {state: completed, variables: {n: 2}}
