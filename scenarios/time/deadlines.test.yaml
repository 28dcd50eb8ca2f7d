workflow: after
nodes:
  start: {type: start, next: nap}
  nap: {type: sleep, config: {after: "{{ span }}"}}
---
workflow: berlin
timezone: Europe/Berlin
nodes:
  start: {type: start, next: nap}
  nap: {type: sleep, config: {after: "{{ span }}"}}
---
workflow: until
timezone: Europe/Berlin
nodes:
  start: {type: start, next: nap}
  nap: {type: sleep, config: {until: "{{ due }}"}}
---
test: a duration is ISO 8601, seconds or Go's
steps:
  - start: {workflow: after, variables: {span: PT1H30M}, as: iso}
  - start: {workflow: after, variables: {span: 5400}, as: seconds}
  - start: {workflow: after, variables: {span: 90m}}
  - restart: {down: PT89M59S}
  - {of: iso, expect: {waiting: [nap]}}
  - {of: seconds, expect: {waiting: [nap]}}
  - expect: {waiting: [nap]}
  - advance: 1
  - {of: iso, expect: {state: completed}}
  - {of: seconds, expect: {state: completed}}
  - expect: {state: completed}
---
test: a day has 23 hours when the clocks go forward, and 24 hours stay 24
clock: 2027-03-27T11:00:00Z
steps:
  - start: {workflow: berlin, variables: {span: PT24H}, as: hours}
  - start: {workflow: berlin, variables: {span: P1D}}
  - advance: PT22H59M
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
  - {of: hours, expect: {state: running}}
---
test: a day has 25 hours when the clocks go back, but not in UTC
clock: 2027-10-30T10:00:00Z
steps:
  - start: {workflow: after, variables: {span: P1D}, as: utc}
  - start: {workflow: berlin, variables: {span: P1D}}
  - advance: PT24H59M
  - {of: utc, expect: {state: completed}}
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
---
test: a local time or a date is in the workflow's zone
steps:
  - start: {workflow: until, variables: {due: "2027-01-05"}, as: date}
  - start: {workflow: until, variables: {due: "2027-01-04T12:00"}}
  - advance: PT119M
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
  - advance: PT11H59M
  - {of: date, expect: {state: running}}
  - advance: PT1M
  - {of: date, expect: {state: completed}}
---
test: a local time that the clocks skip moves on by the gap
clock: 2027-03-28T00:00:00Z
steps:
  - start: {workflow: until, variables: {due: "2027-03-28T02:30"}}
  - advance: PT89M
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
---
test: a deadline in the past fires at once
steps:
  - start: {workflow: until, variables: {due: "2020-01-01"}}
  - expect: {state: completed}
---
test: offset moves an absolute deadline
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{deadline: {type: absolute, until: "2027-01-04T10:00:00Z", offset: PT30M}}]}
  - start: {workflow: p}
  - advance: PT89M
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
---
test: a deadline that cannot be worked out fails the step, and retry reads it again
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: "{{ span }}"}]}
  - start: {workflow: p}
  - expect: {incidents: [{node: ask, kind: step_failed, message: span}]}
  - resolve: {action: retry, variables: {span: 60}}
  - expect: {waiting: [ask]}
  - advance: PT1M
  - expect: {state: completed}
---
test: the anchor park counts from each visit
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H, anchor: park}], next: [ask, {to: late, outcome: timeout}]}
        late: {type: end}
  - start: {workflow: p}
  - advance: PT40M
  - signal: {node: ask}
  - advance: PT59M
  - expect: {state: running}
  - advance: PT1M
  - expect: {outcome: late}
---
test: the anchor node counts from the first arrival
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: before}
        before: {type: sleep, config: {after: PT5H}, next: ask}
        ask: {type: wait, timers: [{after: PT1H, anchor: node}], next: [ask, {to: late, outcome: timeout}]}
        late: {type: end}
  - start: {workflow: p}
  - advance: PT5H40M
  - restart: {}
  - signal: {node: ask}
  - advance: PT19M
  - expect: {state: running}
  - advance: PT1M
  - expect: {outcome: late}
---
test: the anchor instance counts from the start
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, next: nap}
        nap: {type: sleep, config: {after: PT1H, anchor: instance}}
  - start: {workflow: p}
  - restart: {down: PT40M}
  - signal: {node: ask}
  - advance: PT19M
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
---
test: business time passes over nights and weekends
clock: 2027-01-08T16:00:00Z
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: nap}
        nap: {type: sleep, config: {deadline: {type: business, duration: PT2H}}}
  - start: {workflow: p}
  - restart: {down: P2DT17H59M}
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
---
test: business takes days, hours and a zone
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: nap}
        nap: {type: sleep, config: {deadline: {type: business, duration: PT3H, days: [tue], hours: "08:00-10:00,13:00-15:00", timezone: America/New_York}}}
  - start: {workflow: p}
  - advance: P1DT9H59M
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
---
test: business passes over holidays, and its day is a working day's hours
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: nap}
        nap: {type: sleep, config: {deadline: {type: business, duration: P1D, holidays: ["2027-01-04", "01-05"]}}}
  - start: {workflow: p}
  - advance: P2DT7H59M
  - expect: {state: running}
  - advance: PT1M
  - expect: {state: completed}
---
test: a cron deadline is the next match in its zone, and may repeat
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{deadline: {type: cron, cron: "0 12 * * mon-fri", timezone: Europe/Berlin}, action: notify, repeat: true}]}
  - start: {workflow: p}
  - advance: PT119M
  - expect: {notifications: {ask: 0}}
  - advance: PT1M
  - expect: {notifications: {ask: 1}}
  - advance: P7D
  - expect: {notifications: {ask: 6}}
---
test: a sleep goes on with no outcome
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, next: nap}
        nap: {type: sleep, config: {after: PT1H}, next: [{to: stale, outcome: given}, done]}
        stale: {type: end}
        done: {type: end}
  - start: {workflow: p}
  - signal: {node: ask, outcome: given}
  - advance: PT1H
  - expect: {outcome: done}
