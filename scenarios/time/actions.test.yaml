test: interrupt with an outcome is not strict, and leaves no marker
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, config: {payload_variable: reply}, timers: [{after: PT1H, action: {type: interrupt, outcome: assumed}}], next: done}
        done: {type: end}
  - start: {workflow: p}
  - advance: PT1H
  - expect: {outcome: done, variables: {reply: assumed}}
---
test: a timeout at a node with no flows ends the branch
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H}]}
  - start: {workflow: p}
  - advance: PT1H
  - expect: {state: completed, incidents: []}
---
test: notify carries its tag, message and data, read when it fires
steps:
  - deploy:
      workflow: p
      variables: {n: 1}
      nodes:
        start: {type: start, next: [ask, edit]}
        ask: {type: wait, timers: [{after: PT1H, action: {type: notify, tag: chase, message: "Still {{ n }}", data: {n: "{{ n }}"}}}]}
        edit: {type: wait, config: {payload_variable: n}}
  - start: {workflow: p}
  - signal: {node: edit, payload: 2}
  - advance: P1D
  - expect: {waiting: [ask], emitted: [{node: ask, tag: chase, message: Still 2, data: {n: 2}}]}
---
test: fail fails the step
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H, action: fail, message: too slow}], next: {to: note, outcome: failed}}
        note: {type: variables, config: {set: {why: 'error.code + ": " + error.node', text: error.message contains "too slow"}}}
  - start: {workflow: p}
  - advance: PT1H
  - expect: {state: completed, variables: {why: "timeout: ask", text: true}}
---
test: a detached token outlives the task, and its end sets no outcome
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H, action: {type: spawn, to: side, detach: true}}], next: done}
        side: {type: wait, next: aside}
        aside: {type: end}
        done: {type: end}
  - start: {workflow: p}
  - advance: PT1H
  - signal: {node: ask}
  - restart: {}
  - expect: {waiting: [side]}
  - signal: {node: side}
  - expect: {state: completed, outcome: done}
---
test: no join awaits a spawned token
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [ask, meet]}
        ask: {type: wait, timers: [{after: PT1H, action: spawn, to: side, detach: true}], next: meet}
        side: {type: wait, next: meet}
        meet: {join: matching}
  - start: {workflow: p}
  - advance: PT1H
  - signal: {node: ask}
  - expect: {waiting: [side], joining: [], visits: {meet: 1}}
---
test: all that a repeating timer has spawned goes with the task
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H, action: spawn, to: side, repeat: true}]}
        side: {next: [left, right]}
        left: {type: wait}
        right: {type: wait}
  - start: {workflow: p}
  - advance: PT2H
  - expect: {waiting: [ask, left, left, right, right]}
  - restart: {}
  - signal: {node: ask}
  - expect: {state: completed}
---
test: repeat is the number of firings in all
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H, action: notify, repeat: 3}]}
  - start: {workflow: p}
  - advance: PT2H
  - restart: {}
  - advance: P1D
  - expect: {notifications: {ask: 3}}
---
test: after downtime a repeating timer counts on from its late firing
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H, action: notify, repeat: true}]}
  - start: {workflow: p}
  - restart: {down: PT5H30M}
  - advance: PT59M
  - expect: {notifications: {ask: 1}}
  - advance: PT1M
  - expect: {notifications: {ask: 2}}
---
test: a monthly timer does not drift after February
clock: 2027-01-31T12:00:00Z
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: P1M, action: notify, repeat: true}]}
  - start: {workflow: p}
  - advance: P58D
  - expect: {notifications: {ask: 1}}
  - advance: P1D
  - expect: {notifications: {ask: 2}}
---
test: timers that came due during downtime fire in the order of their deadlines
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT3H, action: notify, tag: c}, {after: PT2H}, {after: PT1H, action: notify, tag: a}]}
  - start: {workflow: p}
  - restart: {down: P1D}
  - expect: {state: completed, emitted: [{tag: a}]}
---
test: a broken timer does not stop another instance's
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, timers: [{after: PT1H, action: notify, message: "{{ who }}"}]}
  - start: {workflow: p, as: broken}
  - start: {workflow: p, variables: {who: ana}}
  - advance: PT1H
  - expect: {emitted: [{message: ana}]}
  - {of: broken, expect: {incidents: [{node: ask, message: who}]}}
---
test: canceling a token takes its timers
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [ask, other]}
        ask: {type: wait, timers: [{after: PT1H, action: notify}]}
        other: {type: wait}
  - start: {workflow: p}
  - cancel: {node: ask}
  - advance: P1D
  - expect: {waiting: [other], notifications: {ask: 0}}
---
test: the notify task emits and goes on
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: tell}
        tell: {type: notify, config: {tag: paid, message: "{{ who }} paid", data: {sum: "{{ sum }}"}}}
  - start: {workflow: p, variables: {who: ana, sum: 0.1}}
  - expect: {state: completed, emitted: [{node: tell, tag: paid, message: ana paid, data: {sum: 0.1}}]}
