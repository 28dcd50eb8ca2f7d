workflow: typed
inputs: {n: {type: number, required: true}, mode: {type: string, default: quick}}
outputs: {good: {score: {type: number}}, bad: {reason: {type: string}}}
nodes:
  start: {type: start, next: ask}
  ask: {type: wait, config: {payload_variable: score}, next: [good, {to: bad, outcome: bad}]}
  good: {type: end}
  bad: {type: end}
---
workflow: caller
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: typed, input: [n]}, next: [{to: done, outcome: good, output: [score]}, {to: done, outcome: bad}]}
  done: {type: end}
---
test: an optional input takes its default
steps:
  - start: {workflow: caller, variables: {n: 1}}
  - {in: call, expect: {variables: {n: 1, mode: quick}}}
---
test: a required input that no map gives is refused
steps:
  - error: requires the input n
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed}}
---
test: an input whose type cannot fit is refused
steps:
  - error: of type number
    deploy:
      workflow: p
      inputs: {name: {type: string}}
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed, input: [name|n]}}
  - error: of type number
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed, start_variables: [n|1]}}
---
test: an output that the child does not declare, or not for that end, is refused
steps:
  - error: do not name scor
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed, input: [n], output: [scor]}}
  - error: do not name score for bad
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed, input: [n]}, next: [done, {to: done, outcome: bad, output: [score]}]}
        done: {type: end}
---
test: a declared outcome that no flow takes is refused
steps:
  - error: '"bad"'
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed, input: [n]}, next: {to: done, outcome: good}}
        done: {type: end}
---
test: a child that would break a parent on latest is refused, and names it
steps:
  - error: caller
    deploy:
      workflow: typed
      inputs: {other: {required: true}}
      nodes:
        start: {type: start, next: good}
        good: {type: end}
  - error: caller
    deploy:
      workflow: typed
      outputs: {good: {}}
      nodes:
        start: {type: start, next: good}
        good: {type: end}
  - error: caller
    deploy:
      workflow: typed
      callable_as: top_level
      nodes:
        start: {type: start, next: good}
        good: {type: end}
---
test: a parent that is pinned does not hold the child back
steps:
  - deploy:
      workflow: caller
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed, version: 1, input: [n]}}
  - deploy:
      workflow: typed
      inputs: {other: {required: true}}
      nodes:
        start: {type: start, next: good}
        good: {type: end}
  - start: {workflow: caller, variables: {n: 1}}
  - {in: call, expect: {version: 1}}
---
test: a value of the wrong type starts no child
steps:
  - start: {workflow: caller, variables: {n: text}}
  - expect: {incidents: [{node: call, message: number}], children: {call: 0}}
---
test: a child that breaks its guarantee fails at its end, and the parent waits
steps:
  - start: {workflow: caller, variables: {n: 1}}
  - {in: call, signal: {node: ask, payload: high}}
  - {in: call, expect: {incidents: [{node: good, kind: step_failed, message: score}]}}
  - expect: {waiting: [call]}
  - {in: call, resolve: {action: retry, variables: {score: 9}}}
  - expect: {outcome: done, variables: {score: 9}}
---
test: callable_as subprocess can only be a child
steps:
  - deploy:
      workflow: inner
      callable_as: subprocess
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: inner}}
  - {start: {workflow: inner}, error: subprocess}
  - start: {workflow: p}
  - expect: {state: completed, children: {call: 1}}
---
test: callable_as top_level cannot be a child
steps:
  - deploy:
      workflow: outer
      callable_as: top_level
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - error: top_level
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: outer}}
