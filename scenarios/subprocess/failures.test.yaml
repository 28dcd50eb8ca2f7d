workflow: bare
nodes:
  start: {type: start, next: [call, other]}
  call: {type: subprocess, config: {process: child, output: [answer]}, next: after}
  after: {type: wait}
  other: {type: wait}
---
workflow: handled
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: child, output: [answer]}, next: [{to: lost, outcome: failed}, {to: dropped, outcome: canceled}, done]}
  lost: {type: end}
  dropped: {type: end}
  done: {type: end}
---
test: a failed child is an incident, and other branches go on
load: [child.yaml]
steps:
  - start: {workflow: bare}
  - {in: call, signal: {node: ask, outcome: break, payload: 1}}
  - signal: {node: other}
  - expect: {state: running, incidents: [{node: call, kind: child_failed}], unset: [answer], visits: {after: 0}}
---
test: the operator completes the step with what the child was to return
load: [child.yaml]
steps:
  - start: {workflow: bare}
  - {in: call, signal: {node: ask, outcome: break}}
  - restart: {}
  - resolve: {action: complete, variables: {answer: 5}}
  - expect: {waiting: [after, other], variables: {answer: 5}, children: {call: 1}}
---
test: the operator skips the step
load: [child.yaml]
steps:
  - start: {workflow: bare}
  - {in: call, cancel: {}}
  - resolve: {action: skip}
  - expect: {waiting: [after, other], incidents: []}
---
test: the operator ends the run
load: [child.yaml]
steps:
  - start: {workflow: bare}
  - {in: call, cancel: {}}
  - resolve: {action: fail}
  - expect: {state: failed, waiting: []}
---
test: flows take failed and canceled, and no output is applied
load: [child.yaml]
steps:
  - start: {workflow: handled}
  - {in: call, signal: {node: ask, outcome: break, payload: 1}}
  - expect: {outcome: lost, unset: [answer]}
  - start: {workflow: handled}
  - {in: call, cancel: {}}
  - expect: {outcome: dropped}
---
test: an incident in the child leaves the parent waiting
load: [child.yaml]
steps:
  - deploy:
      workflow: stuck
      nodes:
        start: {type: start, next: use}
        use: {type: variables, config: {set: {answer: missing}}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: stuck, output: [answer]}}
  - start: {workflow: p}
  - expect: {waiting: [call], incidents: []}
  - {in: call, resolve: {action: retry, variables: {missing: 3}}}
  - expect: {state: completed, variables: {answer: 3}}
---
test: state_variable says how the child ended, and is unset when one completes
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, state_variable: how}, next: [{to: again, when: {type: comparison, variable: how, operator: set}}, {to: done, else: true}]}
        again: {type: wait, next: call}
        done: {type: end}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: break}}
  - expect: {waiting: [again], variables: {how: __subprocess_failed__}}
  - signal: {node: again}
  - {in: call, cancel: {}}
  - expect: {waiting: [again], variables: {how: __subprocess_canceled__}}
  - signal: {node: again}
  - {in: call, signal: {node: ask}}
  - expect: {outcome: done, unset: [how]}
---
test: with state_variable a plain flow still does not take a failure
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, state_variable: how}, next: done}
        done: {type: end}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: break}}
  - expect: {incidents: [{node: call, kind: child_failed}], visits: {done: 0}}
