workflow: review
variables: {level: basic}
nodes:
  start: {type: start, next: [left, right]}
  left: {type: wait, config: {payload_variable: vote, completion_scope: token}, next: meet}
  right: {type: wait, next: meet}
  meet: {type: parallel, collect: {from: vote, into: votes, completion_scope: token}, next: done}
  done: {type: end}
---
workflow: ends
nodes:
  start: {type: start, next: [ask, idle]}
  idle: {type: wait}
  ask: {type: wait, next: [stop, {to: broken, outcome: break}]}
  stop: {type: end, config: {terminate: true}}
  broken: {type: end, config: {fail: true}}
---
test: joins count within one copy
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, call]}
        call: {type: subprocess, config: {process: review, child_mode: embedded}}
  - start: {workflow: p}
  - signal: {node: call/left, nth: 0}
  - signal: {node: call/right, nth: 1}
  - restart: {}
  - expect: {joining: [call/meet, call/meet], visits: {call/done: 0}}
  - signal: {node: call/right}
  - expect: {waiting: [call/left], joining: [call/meet], visits: {call/done: 1}}
---
test: copies side by side keep their own values with completion_scope token
steps:
  - deploy:
      workflow: voter
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, config: {payload_variable: vote, completion_scope: token}, next: hold}
        hold: {type: wait, next: note}
        note: {type: variables, config: {set: {all: all + vote}}}
  - deploy:
      workflow: p
      variables: {all: ""}
      nodes:
        start: {type: start, next: [a, b]}
        a: {type: subprocess, config: {process: voter, child_mode: embedded}}
        b: {type: subprocess, config: {process: voter, child_mode: embedded}}
  - start: {workflow: p}
  - signal: {node: a/ask, payload: x}
  - signal: {node: b/ask, payload: z}
  - signal: {node: a/hold}
  - signal: {node: b/hold}
  - expect: {state: completed, variables: {all: xz}, unset: [vote]}
---
test: the step moves on when the last of the child's branches is done
steps:
  - deploy:
      workflow: two
      nodes:
        start: {type: start, next: [a, b]}
        a: {type: wait}
        b: {type: wait}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: two, child_mode: embedded}, next: after}
        after: {type: wait}
  - start: {workflow: p}
  - signal: {node: call/a}
  - expect: {waiting: [call/b]}
  - signal: {node: call/b}
  - expect: {waiting: [after]}
---
test: terminate ends only the child, whose outcome is the node's
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, other]}
        call: {type: subprocess, config: {process: ends, child_mode: embedded}, next: {to: after, outcome: stop}}
        after: {type: wait}
        other: {type: wait}
  - start: {workflow: p}
  - signal: {node: call/ask}
  - expect: {waiting: [after, other], outcome: null}
---
test: a failing end fails only the child
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: ends, child_mode: embedded}, next: {to: mend, outcome: failed}}
        mend: {type: wait}
  - start: {workflow: p}
  - signal: {node: call/ask, outcome: break}
  - expect: {state: running, waiting: [mend]}
---
test: a failed embedded child that nothing handles is an incident, and retry runs it again
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: ends, child_mode: embedded}}
  - start: {workflow: p}
  - signal: {node: call/ask, outcome: break}
  - expect: {incidents: [{node: call, kind: child_failed}]}
  - resolve: {action: retry}
  - expect: {waiting: [call/ask, call/idle]}
---
test: embedding nests, and leaving takes down the separate children within
steps:
  - deploy:
      workflow: middle
      nodes:
        start: {type: start, next: [in, out]}
        in: {type: subprocess, config: {process: review, child_mode: embedded}}
        out: {type: subprocess, config: {process: review}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: middle, child_mode: embedded}, timers: [{after: PT1H}]}
  - start: {workflow: p}
  - restart: {}
  - expect: {waiting: [call/in/left, call/in/right, call/out], variables: {level: basic}}
  - advance: PT1H
  - expect: {state: completed, waiting: []}
  - {in: call/out, expect: {state: canceled}}
---
test: timers and incidents work inside an embedded child
steps:
  - deploy:
      workflow: slow
      nodes:
        start: {type: start, next: nap}
        nap: {type: sleep, config: {after: PT1H}, next: use}
        use: {type: variables, config: {set: {x: missing}}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: slow, child_mode: embedded}}
  - start: {workflow: p}
  - restart: {down: PT1H}
  - resolve: {node: call/use, action: retry, variables: {missing: 1}}
  - expect: {state: completed, variables: {x: 1}}
---
test: an embedded child takes none of a separate child's settings
steps:
  - error: takes no input
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: review, child_mode: embedded, input: [a]}}
