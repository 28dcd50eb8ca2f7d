workflow: middle
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: child}}
---
workflow: tidy
on_cancel: clean
nodes:
  start: {type: start, next: work}
  work: {type: wait, config: {message: go}, timers: [{after: PT1H}], next: [done, {to: late, outcome: timeout}]}
  clean: {type: wait}
  done: {type: end}
  late: {type: end}
---
test: canceling goes down the tree, and spares children that have completed
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, call]}
        call: {type: subprocess, config: {process: middle}}
  - start: {workflow: p}
  - {in: [call, call], signal: {node: ask}}
  - restart: {}
  - cancel: {}
  - {in: call, nth_child: 1, expect: {state: completed}}
  - {in: call, nth_child: 0, expect: {state: canceled}}
---
test: a grandchild is canceled too
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: middle}}
  - start: {workflow: p}
  - cancel: {}
  - {in: [call, call], expect: {state: canceled, waiting: []}}
---
test: canceling the calling token cancels its child
load: [child.yaml]
steps:
  - start: {workflow: middle}
  - cancel: {node: call}
  - {in: call, expect: {state: canceled}}
  - expect: {state: canceled, incidents: []}
---
test: a parent that fails or terminates cancels its child
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, ask]}
        call: {type: subprocess, config: {process: child}}
        ask: {type: wait, next: [stop, {to: broken, outcome: break}]}
        stop: {type: end, config: {terminate: true}}
        broken: {type: end, config: {fail: true}}
  - start: {workflow: p}
  - signal: {node: ask}
  - {in: call, expect: {state: canceled}}
  - start: {workflow: p}
  - signal: {node: ask, outcome: break}
  - {in: call, expect: {state: canceled}}
---
test: a child runs its own clean-up, and the parent does not wait
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: tidy}}
  - start: {workflow: p}
  - cancel: {}
  - expect: {state: canceled}
  - {in: call, expect: {state: canceling}}
  - restart: {}
  - {in: call, signal: {node: clean}}
  - {in: call, expect: {state: canceled}}
---
test: a child that is canceled directly tells its parent when its clean-up ends
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: tidy}, next: {to: dropped, outcome: canceled}}
        dropped: {type: end}
  - start: {workflow: p}
  - {in: call, cancel: {}}
  - expect: {waiting: [call]}
  - {in: call, signal: {node: clean}}
  - expect: {outcome: dropped}
---
test: a child that ends at its parent's deadline gives one exit
load: [child.yaml]
steps:
  - deploy:
      workflow: nap
      nodes:
        start: {type: start, next: nap}
        nap: {type: sleep, config: {after: PT1H}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: nap}, timers: [{after: PT1H}], next: [after, {to: after, outcome: timeout}]}
        after: {type: wait}
  - start: {workflow: p}
  - restart: {down: PT2H}
  - expect: {waiting: [after], incidents: []}
---
test: a timer that only reminds leaves the child running
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child}, timers: [{after: PT1H, action: notify}]}
  - start: {workflow: p}
  - advance: PT2H
  - expect: {notifications: {call: 1}}
  - {in: call, expect: {state: running}}
---
test: while canceling, signals are refused and timers are held until resume
load: [child.yaml]
steps:
  - start: {workflow: tidy}
  - cancel: {}
  - {signal: {node: work}, error: cancel}
  - advance: PT2H
  - restart: {}
  - expect: {state: canceling, visits: {late: 0}}
  - resume: {}
  - expect: {state: completed, outcome: late, waiting: []}
---
test: while canceling, a message is held until resume
load: [child.yaml]
steps:
  - start: {workflow: tidy}
  - cancel: {}
  - message: {name: go}
  - expect: {state: canceling, visits: {done: 0}}
  - resume: {}
  - expect: {outcome: done}
---
test: a cancellation that was called off can be made again
load: [child.yaml]
steps:
  - start: {workflow: tidy}
  - cancel: {}
  - resume: {}
  - expect: {state: running, waiting: [work]}
  - cancel: {}
  - signal: {node: clean}
  - expect: {state: canceled, visits: {clean: 2}}
  - {resume: {}, error: canceled}
---
test: force cuts the clean-up short
load: [child.yaml]
steps:
  - start: {workflow: tidy}
  - cancel: {}
  - cancel: {force: true}
  - expect: {state: canceled, waiting: []}
---
test: clean-up may be a subprocess
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      on_cancel: clean
      nodes:
        start: {type: start, next: work}
        work: {type: wait}
        clean: {type: subprocess, config: {process: child}}
  - start: {workflow: p}
  - cancel: {}
  - restart: {}
  - {in: clean, signal: {node: ask}}
  - expect: {state: canceled}
---
test: deleting an instance takes its children
load: [child.yaml]
steps:
  - start: {workflow: middle}
  - {in: call, signal: {node: ask}}
  - delete: {}
  - expect: {instances: {middle: 0, child: 0}}
---
test: a child is kept for as long as its parent runs
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child}, next: hold}
        hold: {type: wait}
  - retention: {completed: P1D}
  - start: {workflow: p}
  - {in: call, signal: {node: ask}}
  - advance: P3D
  - sweep: {}
  - expect: {instances: {child: 1}}
  - signal: {node: hold}
  - advance: P3D
  - sweep: {}
  - expect: {instances: {p: 0, child: 0}}
---
test: a queued parent and its child run to their end
load: [child.yaml]
steps:
  - deploy:
      workflow: quick
      nodes:
        start: {type: start, next: set}
        set: {type: variables, config: {set: {n: n + 1}}}
  - deploy:
      workflow: p
      execution: queued
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: quick, input: [n], output: [n]}}
  - start: {workflow: p, variables: {n: 1}}
  - expect: {state: completed, variables: {n: 2}}
