workflow: asks
nodes:
  start: {type: start, next: each}
  each: {type: wait, config: {payload_variable: got}, for_each: {in: "[1, 2, 3]", collect: [{from: got, into: all}, {from: system.outcome, into: outcomes}]}, next: done}
  done: {type: end}
---
test: each item has its own name, index and writes
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: variables, config: {set: {line: 'string(index) + word'}}, for_each: {in: 'filter(words, # != "b")', as: word, collect: {from: line, into: lines}}}
  - start: {workflow: p, variables: {words: [a, b, c]}}
  - expect: {state: completed, variables: {lines: [0a, 1c]}, unset: [line, word, index], visits: {each: 2}}
---
test: an item writes to the instance when it says so
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      variables: {sum: 0}
      nodes:
        start: {type: start, next: each}
        each: {type: variables, config: {set: {sum: sum + n}, completion_scope: instance}, for_each: {in: [1, 2, 3], as: n}}
  - start: {workflow: p}
  - expect: {state: completed, variables: {sum: 6}}
---
test: collect is in item order, with null for an item that lacks the value
load: [child.yaml]
steps:
  - start: {workflow: asks}
  - signal: {node: each, nth: 2, payload: c, outcome: z}
  - restart: {}
  - signal: {node: each, nth: 1}
  - signal: {node: each, payload: a, outcome: x}
  - expect: {variables: {all: [a, null, c], outcomes: [x, null, z]}, visits: {done: 1}}
---
test: canceling one item leaves the others
load: [child.yaml]
steps:
  - start: {workflow: asks}
  - cancel: {node: each, nth: 1}
  - signal: {node: each, nth: 0, payload: a}
  - signal: {node: each, payload: c}
  - expect: {outcome: done, variables: {all: [a, null, c]}}
---
test: collect takes distinct and completion_scope
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {for_each: {in: [a, b, a], as: x, collect: {from: x, into: seen, distinct: true, completion_scope: token}}, next: copy}
        copy: {type: variables, config: {set: {kept: seen}}}
  - start: {workflow: p}
  - expect: {variables: {kept: [a, b]}, unset: [seen]}
---
test: an expression that gives no list fails the step
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: wait, for_each: {in: list, as: x}}
  - start: {workflow: p, variables: {list: 3}}
  - expect: {incidents: [{node: each, kind: step_failed}]}
  - resolve: {action: retry, variables: {list: [1, 2]}}
  - expect: {waiting: [each, each]}
---
test: a failed item is an incident while the others go on
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: variables, config: {set: {q: 6 / (fix ?? n)}}, for_each: {in: [1, 0, 3], as: n, collect: {from: q, into: qs}}}
  - start: {workflow: p}
  - expect: {incidents: [{node: each, kind: step_failed}], visits: {each: 3}}
  - restart: {}
  - resolve: {action: retry, variables: {fix: 2}}
  - expect: {state: completed, variables: {qs: [6, 3, 2]}}
---
test: on_item_failure skip passes the item over
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: variables, config: {set: {q: 6 / n}}, for_each: {in: [1, 0, 3], as: n, on_item_failure: skip, collect: {from: q, into: qs}}}
  - start: {workflow: p}
  - expect: {state: completed, variables: {qs: [6, null, 2]}}
---
test: on_item_failure fail fails the node, and cancels the other items
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child}, for_each: {in: [1, 2], as: n, on_item_failure: fail}, next: {to: lost, outcome: failed}}
        lost: {type: end}
  - start: {workflow: p}
  - {in: each, nth_child: 0, signal: {node: ask, outcome: break}}
  - {in: each, nth_child: 1, expect: {state: canceled}}
  - expect: {state: completed, outcome: lost}
---
test: a failed child is its item's incident
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child, input: [n], output: [answer]}, for_each: {in: [1, 2], as: n, collect: [{from: answer, into: all}, {from: system.outcome, into: ends}]}}
  - start: {workflow: p}
  - {in: each, nth_child: 0, signal: {node: ask, outcome: break}}
  - {in: each, nth_child: 1, signal: {node: ask, outcome: refuse, payload: b}}
  - resolve: {action: retry}
  - {in: each, expect: {variables: {n: 1}}}
  - {in: each, signal: {node: ask, payload: a}}
  - expect: {state: completed, variables: {all: [a, b], ends: [ok, refused]}}
---
test: max_parallel holds children back, across a restart
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child, input: [n, index]}, for_each: {in: [a, b, c], as: n, max_parallel: 1}}
  - start: {workflow: p}
  - restart: {}
  - {in: each, signal: {node: ask}}
  - {in: each, expect: {variables: {n: b, index: 1}}}
  - cancel: {}
  - {in: each, expect: {state: canceled}}
  - expect: {children: {each: 2}}
---
test: each item may start an async child
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child, input: [n], wait_mode: async}, for_each: {in: [a, b], as: n}}
  - start: {workflow: p}
  - expect: {state: completed, children: {each: 2}}
---
test: jobs are per item, and so is retry
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: job, config: {topic: t}, retry: {max_attempts: 2, backoff: PT1M}, for_each: {in: [a, b], as: n, collect: {from: r, into: rs}}}
  - start: {workflow: p}
  - job: {nth: 1, expect: {variables: {n: b, index: 1}}, fail: busy}
  - job: {fail: busy}
  - restart: {down: PT1M}
  - job: {nth: 0, expect: {attempt: 2}, complete: {r: 1}}
  - job: {expect: {attempt: 2}, complete: {r: 1}}
  - expect: {state: completed, variables: {rs: [1, 1]}, unset: [r], visits: {each: 2}}
---
test: an embedded child runs once for each item, and writes to the item
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child, child_mode: embedded}, for_each: {in: [a, b], as: n, collect: [{from: answer, into: all}, {from: system.outcome, into: ends}]}}
  - start: {workflow: p}
  - expect: {waiting: [each/ask, each/ask]}
  - signal: {node: each/ask, nth: 1, payload: 2, outcome: refuse}
  - restart: {}
  - signal: {node: each/ask, payload: 1}
  - expect: {state: completed, variables: {all: [1, 2], ends: [ok, refused]}, unset: [answer]}
---
test: a quorum ends the items early, either way
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: wait, config: {payload_variable: v}, for_each: {in: [a, b, c], as: n, max_parallel: 2, join: {type: quorum, need: majority, condition: v}}, next: [{to: won, outcome: reached}, {to: lost, outcome: no_quorum}]}
        won: {type: end}
        lost: {type: end}
  - start: {workflow: p}
  - signal: {node: each, nth: 0, payload: true}
  - restart: {}
  - signal: {node: each, nth: 0, payload: true}
  - expect: {state: completed, outcome: won}
  - start: {workflow: p}
  - signal: {node: each, nth: 0, payload: false}
  - signal: {node: each, nth: 0, payload: false}
  - expect: {state: completed, outcome: lost}
---
test: with remaining ignore the other items run on
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: wait, for_each: {in: [a, b], as: n, join: {type: threshold, count: 1, remaining: ignore}}, next: done}
        done: {type: end}
  - start: {workflow: p}
  - signal: {node: each, nth: 0}
  - expect: {waiting: [each], visits: {done: 1}}
  - restart: {}
  - signal: {node: each}
  - expect: {state: completed, visits: {done: 1}}
---
test: a threshold that the list cannot meet is stuck
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {for_each: {in: [a, b], as: n, join: {type: threshold, count: 3}}}
  - start: {workflow: p}
  - expect: {incidents: [{node: each, kind: join_stuck}]}
  - resolve: {action: skip}
  - expect: {state: completed}
---
test: a timeout join counts from the first item that is done
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: wait, for_each: {in: [a, b], as: n, join: {type: timeout, after: PT1H}}, next: {to: some, outcome: partial}}
        some: {type: end}
  - start: {workflow: p}
  - advance: PT5H
  - signal: {node: each, nth: 0}
  - restart: {down: PT59M}
  - expect: {waiting: [each]}
  - advance: PT1M
  - expect: {state: completed, outcome: some}
---
test: a timer covers the whole
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: wait, for_each: {in: [a, b, c], as: n, max_parallel: 1}, timers: [{after: PT1H}], next: {to: late, outcome: timeout}}
        late: {type: end}
  - start: {workflow: p}
  - advance: PT50M
  - signal: {node: each}
  - restart: {down: PT10M}
  - expect: {state: completed, outcome: late, visits: {each: 2}}
---
test: a timer with per_item counts for each item
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: wait, for_each: {in: [a, b, c], as: n, max_parallel: 1, collect: {from: system.outcome, into: ends}}, timers: [{after: PT1H, per_item: true, outcome: silent}, {after: PT55M, per_item: true, action: notify, message: "{{ n }}"}]}
  - start: {workflow: p}
  - advance: PT50M
  - signal: {node: each, outcome: said}
  - restart: {}
  - advance: PT119M
  - expect: {waiting: [each], emitted: [{message: b}, {message: c}]}
  - advance: PT1M
  - expect: {state: completed, variables: {ends: [said, silent, silent]}}
---
test: each item waits for the message with its own key
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: wait, config: {message: got, key: "{{ n }}", payload_variable: v}, for_each: {in: [a, b], as: n, collect: {from: v, into: all}}}
  - message: {name: got, key: b, payload: 2}
  - start: {workflow: p}
  - message: {name: got, key: a, payload: 1}
  - expect: {state: completed, variables: {all: [1, 2]}}
