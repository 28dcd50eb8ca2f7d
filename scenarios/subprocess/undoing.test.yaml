workflow: saga
variables: {log: "", n: first}
nodes:
  start: {type: start, next: a}
  a: {type: wait, compensate: undo_a, timers: [{after: PT1H}], next: [bump, {to: undo, outcome: timeout}]}
  bump: {type: variables, config: {values: {n: second}}, next: b}
  b: {type: wait, compensate: undo_b, next: ask}
  ask: {type: wait, next: [{to: undo, outcome: undo}, {to: broken, outcome: break}, {to: a, outcome: again}, done]}
  undo: {type: compensate, next: ask}
  undo_a: {type: variables, config: {set: {log: 'instance.log + n + "/" + instance.n + ";"'}, completion_scope: instance}}
  undo_b: {type: wait}
  broken: {type: end, config: {fail: true}}
  done: {type: end}
---
test: a step is undone with the variables it saw, and once only
load: [child.yaml]
steps:
  - start: {workflow: saga}
  - signal: {node: a}
  - signal: {node: b}
  - signal: {node: ask, outcome: undo}
  - expect: {state: running, waiting: [undo_b]}
  - signal: {node: undo_b}
  - restart: {}
  - signal: {node: ask, outcome: undo}
  - expect: {waiting: [ask], variables: {log: first/second;}, visits: {undo_a: 1, undo_b: 1}}
---
test: a step that ran twice is undone twice, newest first
load: [child.yaml]
steps:
  - start: {workflow: saga}
  - signal: {node: a}
  - signal: {node: b}
  - signal: {node: ask, outcome: again}
  - signal: {node: a}
  - cancel: {}
  - expect: {state: compensating, waiting: [undo_b], variables: {log: second/second;}}
  - signal: {node: undo_b}
  - expect: {state: canceled, variables: {log: second/second;first/second;}}
---
test: a step that ended with a strict outcome is not undone
load: [child.yaml]
steps:
  - start: {workflow: saga}
  - advance: PT1H
  - expect: {waiting: [ask], visits: {undo: 1, undo_a: 0}}
---
test: an instance that completes undoes nothing
load: [child.yaml]
steps:
  - start: {workflow: saga}
  - signal: {node: a}
  - signal: {node: b}
  - signal: {node: ask}
  - expect: {state: completed, visits: {undo_a: 0, undo_b: 0}}
---
test: a failure is final only when all is undone, and cannot be resumed
load: [child.yaml]
steps:
  - start: {workflow: saga}
  - signal: {node: a}
  - signal: {node: b}
  - signal: {node: ask, outcome: break}
  - restart: {}
  - expect: {state: compensating}
  - {resume: {}, error: compensating}
  - signal: {node: undo_b}
  - expect: {state: failed, visits: {undo_a: 1}}
---
test: a parent hears of its child's failure after the child has undone its steps
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: saga}}
  - start: {workflow: p}
  - {in: call, signal: {node: a}}
  - {in: call, signal: {node: b}}
  - {in: call, signal: {node: ask, outcome: break}}
  - expect: {incidents: []}
  - {in: call, signal: {node: undo_b}}
  - expect: {incidents: [{kind: child_failed}]}
---
test: an undoing that fails is an incident, and the earlier ones wait for it
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: a}
        a: {compensate: undo_a, next: b}
        b: {compensate: undo_b, next: hold}
        hold: {type: wait}
        undo_a: {}
        undo_b: {type: variables, config: {set: {x: missing}}}
  - start: {workflow: p}
  - cancel: {}
  - expect: {state: compensating, incidents: [{node: undo_b}], visits: {undo_a: 0}}
  - resolve: {action: skip}
  - expect: {state: canceled, visits: {undo_a: 1}}
---
test: clean-up comes before the undoing
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      on_cancel: clean
      nodes:
        start: {type: start, next: a}
        a: {compensate: undo_a, next: hold}
        hold: {type: wait}
        clean: {type: wait}
        undo_a: {type: wait}
  - start: {workflow: p}
  - cancel: {}
  - expect: {state: canceling, visits: {undo_a: 0}}
  - signal: {node: clean}
  - expect: {state: compensating, waiting: [undo_a]}
---
test: a subprocess is undone by another, which gets the first one's output
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, output: [answer|ref]}, compensate: back, next: undo}
        undo: {type: compensate}
        back: {type: subprocess, config: {process: child, input: [ref]}}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, payload: r-1}}
  - restart: {}
  - {in: back, expect: {variables: {ref: r-1}}}
  - {in: back, signal: {node: ask}}
  - expect: {state: completed}
---
test: an embedded child's steps are undone with the run's
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: saga, child_mode: embedded}}
  - start: {workflow: p}
  - signal: {node: call/a}
  - signal: {node: call/b}
  - restart: {}
  - cancel: {}
  - signal: {node: call/undo_b}
  - expect: {state: canceled, variables: {log: first/second;}}
