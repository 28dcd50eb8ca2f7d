workflow: work
nodes:
  start: {type: start, next: call}
  call: {type: job, config: {topic: t}, retry: {max_attempts: 4, backoff: PT1M, multiplier: 3, max_backoff: PT5M}}
---
test: the backoff grows by the multiplier up to max_backoff, until max_attempts
steps:
  - start: {workflow: work}
  - job: {fail: busy}
  - advance: PT59S
  - {job: {fail: busy}, error: no such job}
  - advance: PT1S
  - job: {expect: {attempt: 2}, fail: busy}
  - restart: {down: PT2M59S}
  - {job: {fail: busy}, error: no such job}
  - advance: PT1S
  - job: {expect: {attempt: 3}, fail: busy}
  - advance: PT4M59S
  - {job: {fail: busy}, error: no such job}
  - advance: PT1S
  - job: {expect: {attempt: 4}, fail: still busy}
  - expect: {incidents: [{node: call, kind: step_failed, message: still busy}], visits: {call: 1}}
---
test: a job is tried three times by default
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: job, config: {topic: t}}
  - start: {workflow: p}
  - job: {fail: busy}
  - advance: PT1M
  - job: {fail: busy}
  - advance: PT1M
  - expect: {incidents: []}
  - job: {fail: busy}
  - expect: {incidents: [{kind: step_failed}]}
---
test: a step that is tried again sees the variables as they are then
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [use, give]}
        use: {type: variables, config: {set: {y: x}}, retry: {max_attempts: 2, backoff: PT1M}}
        give: {type: wait, config: {payload_variable: x}}
  - start: {workflow: p}
  - signal: {node: give, payload: 1}
  - expect: {state: running, incidents: []}
  - advance: PT1M
  - expect: {state: completed, variables: {y: 1}, visits: {use: 1}}
---
test: the last failure leaves by the flow for failed
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: job, config: {topic: t}, retry: {max_attempts: 2, backoff: 0}, next: {to: note, outcome: failed}}
        note: {type: variables, config: {set: {why: "[error.code, error.message, error.node]"}}}
  - start: {workflow: p}
  - job: {fail: first}
  - job: {fail: {code: down, message: second}}
  - expect: {state: completed, variables: {why: [down, second, call]}}
---
test: with on_failure fail the last failure fails the instance
steps:
  - deploy:
      workflow: p
      on_failure: fail
      nodes:
        start: {type: start, next: call}
        call: {type: job, config: {topic: t}, retry: {max_attempts: 1}}
  - start: {workflow: p}
  - job: {fail: busy}
  - expect: {state: failed}
---
test: a final failure is not tried again
steps:
  - start: {workflow: work}
  - job: {fail: {message: no account, final: true}}
  - expect: {incidents: [{message: no account}]}
---
test: a worker's retry_after puts the next try off
steps:
  - start: {workflow: work}
  - job: {fail: {retry_after: PT1H, message: later}}
  - advance: PT59M
  - {job: {complete: {}}, error: no such job}
  - advance: PT1M
  - job: {complete: {}}
  - expect: {state: completed}
---
test: a timer covers all the tries of a step
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: job, config: {topic: t}, retry: {max_attempts: 9, backoff: PT40M}, timers: [{after: PT1H}], next: {to: late, outcome: timeout}}
        late: {type: end}
  - start: {workflow: p}
  - job: {fail: busy}
  - advance: PT40M
  - job: {fail: busy}
  - advance: PT20M
  - expect: {outcome: late}
