test: input keeps a bare name, renames in both spellings, and passes nothing else
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, input: [a, b|bb, "c: cc"]}}
  - start: {workflow: p, variables: {a: 1, b: [2], c: 3544790567247868102, d: 4}}
  - {in: call, expect: {variables: {a: 1, bb: [2], cc: 3544790567247868102}, unset: [b, c, d]}}
---
test: a map may be a block of text
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, input: "a\n\n b | bb\nc: cc\n", output: "own\nanswer: got\n"}}
  - start: {workflow: p, variables: {a: 1, b: 2, c: 3}}
  - {in: call, expect: {variables: {a: 1, bb: 2, cc: 3}}}
  - {in: call, signal: {node: ask, payload: 7}}
  - expect: {state: completed, variables: {own: declared, got: 7}, unset: [answer, bb]}
---
test: a source may be a path or name a tier
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: mine}
        mine: {type: variables, config: {values: {x: branch}, completion_scope: token}, next: call}
        call: {type: subprocess, config: {process: child, input: [order.id|id, x|bare, token.x|t, instance.x|i, system.initiator|who], output: [answer.ref|ref, system.workflow|from]}}
  - start: {workflow: p, initiator: ana, variables: {x: shared, order: {id: 9}}}
  - {in: call, expect: {variables: {id: 9, bare: branch, t: branch, i: shared, who: ana}}}
  - {in: call, signal: {node: ask, payload: {ref: r-1}}}
  - expect: {variables: {ref: r-1, from: child}}
---
test: the parent's input wins over what the child declares, which fills the rest
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, input: [own]}}
  - start: {workflow: p, variables: {own: given}}
  - {in: call, expect: {variables: {own: given}}}
  - start: {workflow: p}
  - {in: call, expect: {variables: {own: declared}}}
---
test: start_variables are text, from the parent's label and variables, expanded once
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      label: "Case {{ n }}"
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, start_variables: [fixed|5, "n|{{ n }}", "title|{{ system.label }}: {{ raw }}"]}}
  - start: {workflow: p, variables: {n: 7, raw: "{{ n }}"}}
  - {in: call, expect: {variables: {fixed: "5", n: "7", title: "Case 7: {{ n }}"}}}
---
test: a start variable that clashes is refused
load: [child.yaml]
steps:
  - error: input already
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, input: [a|b], start_variables: [b|1]}}
  - error: reserved
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, start_variables: [system|1]}}
  - error: twice
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, start_variables: [b|1, b|2]}}
---
test: a child's writes reach the parent only by output, when it completes
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, output: [answer]}}
  - start: {workflow: p, variables: {own: mine, answer: old}}
  - {in: call, signal: {node: ask, outcome: again, payload: early}}
  - expect: {variables: {answer: old}}
  - restart: {}
  - {in: call, signal: {node: ask, payload: late}}
  - expect: {state: completed, variables: {own: mine, answer: late}}
---
test: an output that the child never set is not written, and 0 is an answer
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, output: [answer]}, next: [{to: silent, when: {type: comparison, variable: answer, operator: not_set}}, {to: said, else: true}]}
        silent: {type: end}
        said: {type: end}
  - start: {workflow: p}
  - {in: call, signal: {node: ask}}
  - expect: {outcome: silent, unset: [answer]}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, payload: 0}}
  - expect: {outcome: said}
  - start: {workflow: p, variables: {answer: kept}}
  - {in: call, signal: {node: ask}}
  - expect: {variables: {answer: kept}}
---
test: completion_scope token keeps the results of parallel calls apart
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, call]}
        call: {type: subprocess, config: {process: child, output: [answer], completion_scope: token}, next: meet}
        meet: {join: matching, collect: {from: answer, into: all}}
  - start: {workflow: p}
  - {in: call, nth_child: 1, signal: {node: ask, payload: second}}
  - restart: {}
  - {in: call, nth_child: 0, signal: {node: ask, payload: first}}
  - expect: {state: completed, variables: {all: [first, second]}, unset: [answer]}
---
test: a flow's output is applied after the node's, and only on that flow
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, output: [own|x]}, next: [{to: a, outcome: ok, output: [answer|x]}, {to: b, output: [answer|why]}]}
        a: {type: end}
        b: {type: end}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, payload: 1}}
  - expect: {outcome: a, variables: {x: 1}, unset: [why]}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: refuse, payload: 2}}
  - expect: {outcome: b, variables: {x: declared, why: 2}}
---
test: an end that no flow takes is an incident
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child}, next: {to: done, outcome: ok}}
        done: {type: end}
  - start: {workflow: p}
  - {in: call, signal: {node: ask, outcome: refuse}}
  - expect: {incidents: [{node: call, kind: no_route, message: refused}]}
