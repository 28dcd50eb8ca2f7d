test: child_variables goes up through every level, from the child's first step
load: [child.yaml]
steps:
  - deploy:
      workflow: leaf
      nodes:
        start: {type: start, next: set}
        set: {type: variables, config: {values: {a: 1}}, next: ask}
        ask: {type: wait, config: {payload_variable: a}, next: ask}
  - deploy:
      workflow: middle
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: leaf, output: [a|b], child_variables: true}}
  - deploy:
      workflow: top
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: middle, output: [b|c], child_variables: true}}
  - start: {workflow: top}
  - expect: {variables: {c: 1}}
  - {in: [call, call], signal: {node: ask, payload: 2}}
  - expect: {variables: {c: 2}}
---
test: what a child passes up to a suspended parent is there when it resumes
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, output: [answer], child_variables: true}}
  - start: {workflow: p}
  - suspend: {}
  - {in: call, signal: {node: ask, outcome: again, payload: 1}}
  - {in: call, signal: {node: ask, outcome: again, payload: 2}}
  - resume: {}
  - expect: {waiting: [call], variables: {answer: 2}}
---
test: a failure that reaches a suspended parent is relaunched when it resumes
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, relaunch_attempts: 1}}
  - start: {workflow: p}
  - suspend: {}
  - {in: call, signal: {node: ask, outcome: break}}
  - advance: PT1H
  - expect: {children: {call: 1}}
  - resume: {}
  - expect: {children: {call: 2}, incidents: []}
---
test: a result that was held before the deadline wins over the timer
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child}, timers: [{after: PT1H}], next: [done, {to: late, outcome: timeout}]}
        done: {type: end}
        late: {type: end}
  - start: {workflow: p}
  - suspend: {}
  - {in: call, signal: {node: ask}}
  - advance: PT2H
  - resume: {}
  - expect: {state: completed, outcome: done}
---
test: a suspended child is canceled with its parent
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child}}
  - start: {workflow: p}
  - {in: call, suspend: {}}
  - cancel: {}
  - {in: call, expect: {state: canceled}}
---
test: a child whose parent has gone cannot call its cancellation off
load: [child.yaml]
steps:
  - deploy:
      workflow: tidy
      on_cancel: clean
      nodes:
        start: {type: start, next: work}
        work: {type: wait}
        clean: {type: wait}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: tidy}}
  - start: {workflow: p}
  - cancel: {}
  - {in: call, resume: {}, error: parent}
---
test: a signal does not end a step that waits for a child
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child}}
  - start: {workflow: p}
  - {signal: {node: call}, error: takes no signal}
  - expect: {waiting: [call]}
---
test: a join that fires early cancels the children of the other branches
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [call, call]}
        call: {type: subprocess, config: {process: child}, next: meet}
        meet: {join: {type: threshold, count: 1}}
  - start: {workflow: p}
  - {in: call, nth_child: 1, signal: {node: ask}}
  - {in: call, nth_child: 0, expect: {state: canceled}}
  - expect: {state: completed}
---
test: an interrupting message cancels the child
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      on_message: [{message: stop, to: stopped, interrupt: true}]
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child}}
        stopped: {type: end}
  - start: {workflow: p}
  - message: {name: stop}
  - {in: call, expect: {state: canceled}}
  - expect: {state: completed, outcome: stopped}
---
test: a message finds a child by its own key
load: [child.yaml]
steps:
  - deploy:
      workflow: inner
      nodes:
        start: {type: start, next: ask}
        ask: {type: wait, config: {message: go}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: inner, correlation_variable: ref}, for_each: {in: [a, b], as: ref}}
  - message: {name: go, key: a}
  - start: {workflow: p}
  - expect: {waiting: [each]}
  - message: {name: go, key: b}
  - expect: {state: completed}
---
test: a child that fails at once uses up its relaunches
load: [child.yaml]
steps:
  - deploy:
      workflow: bad
      nodes:
        start: {type: start, next: broken}
        broken: {type: end, config: {fail: true}}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: bad, relaunch_attempts: 3}}
  - start: {workflow: p}
  - expect: {children: {call: 4}, incidents: [{kind: child_failed}]}
---
test: each item has its own relaunches
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child, relaunch_attempts: 1}, for_each: {in: [a, b], on_item_failure: skip}}
  - start: {workflow: p}
  - {in: each, nth_child: 0, signal: {node: ask, outcome: break}}
  - {in: each, nth_child: 1, signal: {node: ask, outcome: break}}
  - {in: each, nth_child: 2, signal: {node: ask, outcome: break}}
  - expect: {waiting: [each], children: {each: 4}, incidents: []}
---
test: a per_item timeout ends that item, and cancels its child
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child}, for_each: {in: [a, b], max_parallel: 1, on_item_failure: skip}, timers: [{after: PT1H, per_item: true}]}
  - start: {workflow: p}
  - advance: PT1H
  - {in: each, nth_child: 0, expect: {state: canceled}}
  - {in: each, nth_child: 1, signal: {node: ask}}
  - expect: {state: completed, incidents: []}
---
test: for_each nests through an embedded child
load: [child.yaml]
steps:
  - deploy:
      workflow: row
      nodes:
        start: {type: start, next: each}
        each: {type: variables, config: {set: {cell: n * 10}}, for_each: {in: row, as: n, collect: {from: cell, into: cells}}, next: hold}
        hold: {type: wait}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: rows}
        rows: {type: subprocess, config: {process: row, child_mode: embedded}, for_each: {in: [[1, 2], [], [3]], as: row, collect: {from: cells, into: table}}}
  - start: {workflow: p}
  - signal: {node: rows/hold, nth: 2}
  - signal: {node: rows/hold, nth: 0}
  - signal: {node: rows/hold}
  - expect: {state: completed, variables: {table: [[10, 20], [], [30]]}, unset: [cells]}
---
test: an item's write survives the split and join of an embedded child
load: [child.yaml]
steps:
  - deploy:
      workflow: both
      nodes:
        start: {type: start, next: [a, b]}
        a: {type: variables, config: {set: {x: n + 1}}, next: meet}
        b: {type: wait, next: meet}
        meet: {type: parallel}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: both, child_mode: embedded}, for_each: {in: [1, 2], as: n, collect: {from: x, into: xs}}}
  - start: {workflow: p}
  - signal: {node: each/b, nth: 1}
  - signal: {node: each/b}
  - expect: {state: completed, variables: {xs: [2, 3]}}
---
test: the list is read once, and again at the next visit
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      variables: {list: [1, 2]}
      nodes:
        start: {type: start, next: each}
        each: {type: wait, config: {payload_variable: list, completion_scope: instance}, for_each: {in: list, as: n, max_parallel: 1, collect: {from: n, into: seen}}, next: each}
  - start: {workflow: p}
  - signal: {node: each, payload: []}
  - signal: {node: each, payload: [7, 8, 9]}
  - expect: {waiting: [each], variables: {seen: [1, 2]}, visits: {each: 3}}
---
test: each item has a step_key of its own
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: variables, config: {set: {key: system.step_key}}, for_each: {in: [a, a, a], collect: {from: key, into: keys, distinct: true}}, next: count}
        count: {type: variables, config: {set: {n: len(keys)}}}
  - start: {workflow: p}
  - expect: {variables: {n: 3}}
---
test: a join waits for a branch that is in a for_each or an embedded child
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: [each, call, meet]}
        each: {type: wait, for_each: {in: [a, b]}, next: meet}
        call: {type: subprocess, config: {process: child, child_mode: embedded}, next: meet}
        meet: {join: matching}
  - start: {workflow: p}
  - signal: {node: each, nth: 0}
  - signal: {node: call/ask}
  - expect: {joining: [meet, meet]}
  - signal: {node: each}
  - expect: {state: completed, visits: {meet: 1}}
---
test: canceling an embedded child's last token cancels the child
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, child_mode: embedded}, next: {to: dropped, outcome: canceled}}
        dropped: {type: end}
  - start: {workflow: p}
  - cancel: {node: call/ask}
  - expect: {outcome: dropped}
---
test: a suspension holds the items that have not begun
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: each}
        each: {type: subprocess, config: {process: child}, for_each: {in: [a, b], max_parallel: 1}}
  - start: {workflow: p}
  - suspend: {}
  - {in: each, signal: {node: ask}}
  - expect: {children: {each: 1}}
  - resume: {}
  - {in: each, signal: {node: ask}}
  - expect: {state: completed, children: {each: 2}}
---
test: items are undone in the reverse of the order in which they ended, but for those that failed
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      variables: {log: ""}
      nodes:
        start: {type: start, next: each}
        each: {type: job, config: {topic: t}, for_each: {in: [a, b, c], as: n, on_item_failure: skip}, compensate: back, next: undo}
        undo: {type: compensate}
        back: {type: variables, config: {set: {log: instance.log + n + ref}, completion_scope: instance}}
  - start: {workflow: p}
  - job: {nth: 2, complete: {ref: "3"}}
  - job: {nth: 1, fail: {final: true}}
  - job: {complete: {ref: "1"}}
  - expect: {state: completed, variables: {log: a1c3}}
---
test: two compensate tasks at once undo each step once
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: a}
        a: {compensate: back, next: b}
        b: {compensate: back, next: [undo, undo]}
        undo: {type: compensate}
        back: {type: wait}
  - start: {workflow: p}
  - signal: {node: back, nth: 0}
  - signal: {node: back, nth: 0}
  - expect: {state: completed, visits: {back: 2}}
---
test: canceling during a compensate task still leaves nothing done
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: a}
        a: {compensate: undo_a, next: b}
        b: {compensate: undo_b, next: undo}
        undo: {type: compensate}
        undo_a: {type: wait}
        undo_b: {type: wait}
  - start: {workflow: p}
  - cancel: {}
  - expect: {state: compensating, waiting: [undo_b]}
  - signal: {node: undo_b}
  - signal: {node: undo_a}
  - expect: {state: canceled}
---
test: an undoing may be several steps, and its end sets no outcome
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: a}
        a: {compensate: back, next: [done, hold]}
        done: {type: end}
        hold: {type: wait, next: undo}
        undo: {type: compensate}
        back: {next: [left, right]}
        left: {type: wait, next: undone}
        right: {type: wait}
        undone: {type: end}
  - start: {workflow: p}
  - signal: {node: hold}
  - signal: {node: left}
  - expect: {state: running, waiting: [right]}
  - signal: {node: right}
  - expect: {state: completed, outcome: done}
---
test: a loop through children that never wait meets the step limit
load: [child.yaml]
steps:
  - deploy:
      workflow: quick
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: quick, child_mode: embedded}, next: call}
  - start: {workflow: p}
  - expect: {incidents: [{kind: step_limit}]}
---
test: a stuck join in an embedded child is an incident
load: [child.yaml]
steps:
  - deploy:
      workflow: stuck
      nodes:
        start: {type: start, next: [a, b]}
        a: {type: wait, next: meet}
        b: {next: meet}
        meet: {type: parallel}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: stuck, child_mode: embedded}}
  - start: {workflow: p}
  - cancel: {node: call/a}
  - expect: {incidents: [{node: call/meet, kind: join_stuck}]}
  - resolve: {action: skip}
  - expect: {state: completed}
---
test: an embedded child's inputs are checked as it begins
load: [child.yaml]
steps:
  - deploy:
      workflow: typed
      inputs: {n: {type: number, required: true}}
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: typed, child_mode: embedded}}
  - start: {workflow: p}
  - expect: {incidents: [{node: call, message: required}]}
  - resolve: {action: retry, variables: {n: 1}}
  - expect: {state: completed}
---
test: a version that a parent is pinned to cannot be retired
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, version: 1}}
  - deploy:
      workflow: child
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - {workflow: {name: child, change: retire, version: 1}, error: p version 1}
---
test: a relaunch takes the version that is latest then
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, relaunch_attempts: 1}}
  - start: {workflow: p}
  - deploy:
      workflow: child
      nodes:
        start: {type: start, next: done}
        done: {type: end}
  - {in: call, signal: {node: ask, outcome: break}}
  - {in: call, expect: {version: 2}}
  - expect: {state: completed}
---
test: retention spares an async child that outlives its parent
load: [child.yaml]
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: child, wait_mode: async}}
  - retention: {completed: P1D}
  - start: {workflow: p}
  - advance: P3D
  - sweep: {}
  - expect: {instances: {child: 1}}
