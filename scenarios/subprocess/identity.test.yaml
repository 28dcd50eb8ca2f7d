workflow: named
label: "Case {{ n }}"
variables: {n: 1}
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: child, correlation_variable: ref, child_label: "{{ system.label }}/{{ n }}"}}
---
workflow: owned
nodes:
  start: {type: start, next: go}
  go: {type: wait, timers: [{after: PT1H, outcome: late}], next: [inherit, current, nobody]}
  inherit: {type: subprocess, config: {process: child}}
  current: {type: subprocess, config: {process: child, initiator_source: current_user, relaunch_attempts: 1}}
  nobody: {type: subprocess, config: {process: child, initiator_source: none}}
---
test: correlation_variable and child_label name the child
load: [child.yaml]
steps:
  - start: {workflow: named, variables: {ref: 42}, correlation_key: parent}
  - {in: call, expect: {correlation_key: "42", label: Case 1/1}}
---
test: without that variable the child has no key, and not the parent's
load: [child.yaml]
steps:
  - start: {workflow: named, correlation_key: parent}
  - {in: call, expect: {state: running, correlation_key: null}}
---
test: a key of 255 characters fits, and a longer one stops the launch
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: make}
        make: {type: variables, config: {set: {ref: 'repeat("é", n)'}}, next: call}
        call: {type: subprocess, config: {process: child, correlation_variable: ref}}
  - start: {workflow: p, variables: {n: 255}}
  - expect: {incidents: [], children: {call: 1}}
  - start: {workflow: p, variables: {n: 256}}
  - expect: {incidents: [{node: call, kind: launch_refused}], children: {call: 0}}
  - resolve: {action: retry, variables: {ref: short}}
  - {in: call, expect: {correlation_key: short}}
---
test: initiator_source gives the parent's initiator, the acting user or nobody
load: [child.yaml]
steps:
  - start: {workflow: owned, initiator: ana}
  - {user: ben, signal: {node: go}}
  - {in: inherit, expect: {initiator: ana}}
  - {in: current, expect: {initiator: ben}}
  - {in: nobody, expect: {initiator: null}}
---
test: current_user is nobody when a timer reaches the step
load: [child.yaml]
steps:
  - start: {workflow: owned, initiator: ana}
  - advance: PT1H
  - {in: current, expect: {initiator: null}}
---
test: current_user is nobody for a relaunch
load: [child.yaml]
steps:
  - start: {workflow: owned, initiator: ana}
  - {user: ben, signal: {node: go}}
  - {in: current, user: cho, signal: {node: ask, outcome: break}}
  - {in: current, expect: {state: running, initiator: null}}
---
test: current_user is nobody under queued execution
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      execution: queued
      nodes:
        start: {type: start, next: go}
        go: {type: wait, next: call}
        call: {type: subprocess, config: {process: child, initiator_source: current_user}}
  - start: {workflow: p, initiator: ana}
  - {user: ben, signal: {node: go}}
  - {in: call, expect: {state: running, initiator: null}}
---
test: a child runs in its parent's tenant
load: [child.yaml]
steps:
  - deploy:
      workflow: where
      nodes:
        start: {type: start, next: note}
        note: {type: variables, config: {set: {tenant: system.tenant}}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: where, output: [tenant]}}
  - start: {workflow: p, tenant: acme}
  - expect: {state: completed, variables: {tenant: acme}}
