workflow: live
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: child, output: [answer|seen], child_variables: true}}
---
test: an output shows in the parent each time that the child sets it
load: [child.yaml]
steps:
  - start: {workflow: live}
  - {in: call, signal: {node: ask, outcome: again, payload: 1}}
  - expect: {waiting: [call], variables: {seen: 1}, unset: [answer, own]}
  - restart: {}
  - {in: call, signal: {node: ask, outcome: again, payload: 2}}
  - expect: {variables: {seen: 2}}
---
test: it stops at the first level that does not pass it on
load: [child.yaml]
steps:
  - deploy:
      workflow: upper
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: live, output: [seen|heard], child_variables: true}}
  - deploy:
      workflow: top
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: upper, output: [heard]}}
  - start: {workflow: top}
  - restart: {}
  - {in: [call, call, call], signal: {node: ask, outcome: again, payload: 1}}
  - {in: call, expect: {variables: {heard: 1}, unset: [seen]}}
  - expect: {unset: [heard]}
---
test: the latest write wins, whoever makes it
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, call, edit]}
        call: {type: subprocess, config: {process: child, output: [answer], child_variables: true}}
        edit: {type: wait, config: {payload_variable: answer}}
  - start: {workflow: p}
  - {in: call, nth_child: 1, signal: {node: ask, outcome: again, payload: b}}
  - {in: call, nth_child: 0, signal: {node: ask, outcome: again, payload: a}}
  - expect: {variables: {answer: a}}
  - signal: {node: edit, payload: mine}
  - expect: {variables: {answer: mine}}
  - {in: call, nth_child: 1, signal: {node: ask, outcome: again, payload: c}}
  - expect: {variables: {answer: c}}
---
test: output still runs when the child completes
load: [child.yaml]
steps:
  - deploy:
      workflow: once
      nodes:
        start: {type: start, next: set}
        set: {type: variables, config: {values: {answer: theirs}}, next: hold}
        hold: {type: wait}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, edit]}
        call: {type: subprocess, config: {process: once, output: [answer], child_variables: true}}
        edit: {type: wait, config: {payload_variable: answer}}
  - start: {workflow: p}
  - expect: {variables: {answer: theirs}}
  - signal: {node: edit, payload: mine}
  - {in: call, signal: {node: hold}}
  - expect: {state: completed, variables: {answer: theirs}}
---
test: a branch's own write in the child is not passed up
load: [child.yaml]
steps:
  - deploy:
      workflow: local
      nodes:
        start: {type: start, next: set}
        set: {type: variables, config: {values: {answer: 1}, completion_scope: token}, next: hold}
        hold: {type: wait}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: local, output: [answer], child_variables: true}}
  - start: {workflow: p}
  - expect: {waiting: [call], unset: [answer]}
---
test: it is written in the node's completion_scope
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, output: [answer], child_variables: true, completion_scope: token}, timers: [{after: PT1H}], next: {to: copy, outcome: timeout}}
        copy: {type: variables, config: {set: {last: token.answer}}}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: again, payload: 1}}
  - restart: {}
  - advance: PT1H
  - expect: {state: completed, variables: {last: 1}, unset: [answer]}
---
test: nothing is passed up once the parent has stopped waiting
load: [child.yaml]
steps:
  - deploy:
      workflow: tidy
      on_cancel: mark
      nodes:
        start: {type: start, next: hold}
        hold: {type: wait}
        mark: {type: variables, config: {values: {answer: late}}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: tidy, output: [answer], child_variables: true}, timers: [{after: PT1H}], next: {to: rest, outcome: timeout}}
        rest: {type: wait}
  - start: {workflow: p}
  - advance: PT1H
  - {in: call, expect: {state: canceled, variables: {answer: late}}}
  - expect: {waiting: [rest], unset: [answer]}
