workflow: p
variables: {n: 1, ref: a}
nodes:
  start: {type: start, next: [call, edit]}
  call: {type: subprocess, config: {process: child, input: [n], start_variables: ["text|{{ n }}"], child_label: "Try {{ n }}", correlation_variable: ref, relaunch_attempts: 1, relaunch_backoff: 600}}
  edit: {type: wait, next: change}
  change: {type: variables, config: {set: {n: 2, ref: 'repeat("b", length ?? 1)'}}}
---
test: a relaunch waits for its backoff, and reads the parent again
load: [child.yaml]
steps:
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: break}}
  - signal: {node: edit}
  - restart: {down: PT9M}
  - expect: {children: {call: 1}, incidents: []}
  - advance: PT1M
  - {in: call, expect: {state: running, label: Try 2, correlation_key: b, variables: {n: 2, text: "2"}}}
---
test: a relaunch refuses a key that is too long
load: [child.yaml]
steps:
  - start: {workflow: p, variables: {length: 256}}
  - {in: call, signal: {node: ask, outcome: break}}
  - signal: {node: edit}
  - advance: PT10M
  - expect: {children: {call: 1}, incidents: [{node: call, kind: launch_refused}]}
---
test: an operator's retry hands the whole budget back
load: [child.yaml]
steps:
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: break}}
  - advance: PT10M
  - restart: {}
  - {in: call, signal: {node: ask, outcome: break}}
  - expect: {children: {call: 2}, incidents: [{kind: child_failed}]}
  - resolve: {action: retry}
  - {in: call, signal: {node: ask, outcome: break}}
  - advance: PT10M
  - expect: {children: {call: 4}, incidents: []}
---
test: a canceled child is not relaunched
load: [child.yaml]
steps:
  - start: {workflow: p}
  - {in: call, cancel: {}}
  - advance: PT1H
  - expect: {children: {call: 1}, incidents: [{kind: child_canceled}]}
---
test: canceling the parent during the backoff launches nothing
load: [child.yaml]
steps:
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: break}}
  - cancel: {}
  - advance: PT1H
  - expect: {state: canceled, children: {call: 1}}
---
test: each visit has a budget of its own, and no backoff means no delay
load: [child.yaml]
steps:
  - deploy:
      workflow: loop
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, relaunch_attempts: 1}, next: {to: rest, outcome: failed}}
        rest: {type: wait, next: call}
  - start: {workflow: loop}
  - {in: call, signal: {node: ask, outcome: break}}
  - {in: call, signal: {node: ask, outcome: break}}
  - signal: {node: rest}
  - {in: call, signal: {node: ask, outcome: break}}
  - expect: {waiting: [call], children: {call: 4}, visits: {call: 2}}
---
test: the node's timer runs on through a relaunch
load: [child.yaml]
steps:
  - deploy:
      workflow: timed
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, relaunch_attempts: 3, relaunch_backoff: PT40M}, timers: [{after: PT1H}], next: {to: late, outcome: timeout}}
        late: {type: end}
  - start: {workflow: timed}
  - {in: call, signal: {node: ask, outcome: break}}
  - advance: PT1H
  - expect: {outcome: late, children: {call: 2}}
  - {in: call, expect: {state: canceled}}
---
test: a backoff that is no duration is refused
load: [child.yaml]
steps:
  - error: soon
    deploy:
      workflow: typo
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, relaunch_attempts: 1, relaunch_backoff: soon}}
