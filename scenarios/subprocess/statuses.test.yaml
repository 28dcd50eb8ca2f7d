workflow: staged
nodes:
  start: {type: start, next: a}
  a: {type: wait, next: b}
  b: {type: wait, status: reading, next: c}
  c: {type: wait, next: d}
  d: {type: wait, status: judging, next: done}
  done: {type: end}
---
workflow: hides
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, status: own, config: {process: staged}}
---
workflow: passes
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, status: own, config: {process: staged, child_status: pass_through}}
---
workflow: shows
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, status: own, config: {process: staged, child_status: show}, next: plain}
  plain: {type: wait, next: last}
  last: {type: wait, status: filed}
---
test: by default the parent shows its node's status
steps:
  - start: {workflow: hides}
  - {in: call, signal: {node: a}}
  - expect: {status: own, statuses: [own]}
---
test: show keeps each status of the child until another replaces it
steps:
  - start: {workflow: shows}
  - expect: {status: own}
  - {in: call, signal: {node: a}}
  - {in: call, signal: {node: b}}
  - expect: {status: reading}
  - restart: {}
  - {in: call, signal: {node: c}}
  - {in: call, signal: {node: d}}
  - expect: {waiting: [plain], status: judging}
  - signal: {node: plain}
  - expect: {status: filed, statuses: [own, reading, judging, filed]}
---
test: show passes the status on
steps:
  - deploy:
      workflow: top
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: shows, child_status: show}}
  - start: {workflow: top}
  - {in: [call, call], signal: {node: a}}
  - expect: {statuses: [own, reading]}
---
test: pass_through passes it on without showing it
steps:
  - deploy:
      workflow: top
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: passes, child_status: show}}
  - start: {workflow: top}
  - restart: {}
  - {in: [call, call], signal: {node: a}}
  - {in: call, expect: {status: own}}
  - expect: {status: reading}
---
test: a status stops at the first node that is off
steps:
  - deploy:
      workflow: top
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: hides, child_status: show}}
  - start: {workflow: top}
  - {in: [call, call], signal: {node: a}}
  - expect: {status: own}
---
test: with several children the latest change shows
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, call]}
        call: {type: subprocess, config: {process: staged, child_status: show}}
  - start: {workflow: p}
  - {in: call, nth_child: 0, signal: {node: a}}
  - {in: call, nth_child: 0, signal: {node: b}}
  - {in: call, nth_child: 0, signal: {node: c}}
  - {in: call, nth_child: 1, signal: {node: a}}
  - expect: {status: reading, statuses: [reading, judging, reading]}
---
test: an embedded child's statuses are the run's
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, status: own, config: {process: staged, child_mode: embedded}}
  - start: {workflow: p}
  - signal: {node: call/a}
  - expect: {waiting: [call/b], statuses: [own, reading]}
