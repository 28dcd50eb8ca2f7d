workflow: p
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: child, wait_mode: async, input: [n]}, next: hold}
  hold: {type: wait}
---
test: an async child gets its input, and runs on after the parent completes
load: [child.yaml]
steps:
  - start: {workflow: p, variables: {n: 1}}
  - signal: {node: hold}
  - expect: {state: completed}
  - restart: {}
  - {in: call, signal: {node: ask}}
  - {in: call, expect: {state: completed, variables: {n: 1}}}
---
test: an async child's failure is nothing to the parent
load: [child.yaml]
steps:
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: break}}
  - expect: {waiting: [hold], incidents: []}
---
test: an async child takes no output
load: [child.yaml]
steps:
  - error: takes no output
    deploy:
      workflow: q
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, wait_mode: async, output: [answer]}}
