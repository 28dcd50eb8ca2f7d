workflow: ping
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: pong}}
---
workflow: pong
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: ping}}
---
test: a workflow among its own ancestors is refused, however far up
steps:
  - start: {workflow: ping}
  - {in: call, expect: {incidents: [{node: call, kind: launch_refused, message: ping}], instances: {ping: 1, pong: 1}}}
---
test: max_depth is 5 by default
steps:
  - deploy:
      workflow: deep
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: deep, allow_recursion: true}}
  - start: {workflow: deep}
  - {in: [call, call, call, call, call], expect: {incidents: [{kind: launch_refused}], instances: {deep: 6}}}
---
test: the guards hold for async children
steps:
  - deploy:
      workflow: deep
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: deep, allow_recursion: true, max_depth: 2, wait_mode: async}}
  - start: {workflow: deep}
  - {in: [call, call], expect: {incidents: [{kind: launch_refused}], instances: {deep: 3}}}
---
test: a workflow cannot embed itself, in any version
steps:
  - error: own
    deploy:
      workflow: own
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: own, child_mode: embedded}}
  - deploy:
      workflow: own
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - error: own
    deploy:
      workflow: own
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: own, version: 1, child_mode: embedded}}
