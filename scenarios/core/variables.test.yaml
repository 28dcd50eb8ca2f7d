workflow: tiers
variables: {x: shared, only: above}
nodes:
  start: {type: start, next: own}
  own: {type: variables, config: {values: {x: mine}, completion_scope: token}, next: read}
  read:
    type: variables
    config:
      set: {bare: x, below: token.x, above: instance.x, through: only, absent: 'token.only ?? "unset"'}
---
test: a bare name reads the branch and then the instance, and a tier reads one of them
steps:
  - start: {workflow: tiers}
  - expect: {variables: {x: shared, bare: mine, below: mine, above: shared, through: above, absent: unset}}
---
test: starting values yield to the caller's
steps:
  - start: {workflow: tiers, variables: {x: given}}
  - expect: {variables: {x: given, above: given, only: above}}
---
test: a reserved name cannot be written
steps:
  - {start: {workflow: tiers, variables: {system: 1}}, error: reserved}
  - {start: {workflow: tiers, variables: {error: 1}}, error: reserved}
  - {start: {workflow: tiers, variables: {__x: 1}}, error: reserved}
---
workflow: facts
label: "For {{ customer.name }}"
nodes:
  start: {type: start, status: new, next: ask}
  ask: {type: wait, next: read}
  read:
    type: variables
    status: read
    config:
      set:
        name: system.workflow
        label: system.label
        who: system.initiator
        key: system.correlation_key
        tenant: system.tenant
        last: system.outcome
        has_id: len(system.id) == 36
        has_step_key: system.step_key != ""
        has_seed: system.seed >= 0
        began: system.started_at
        at: system.now
    next: hold
  hold: {type: wait}
---
test: system tells of the instance, the time and the branch's last outcome
clock: 2027-03-01T08:00:00Z
steps:
  - start: {workflow: facts, variables: {customer: {name: Zoë}}, initiator: ana, correlation_key: order-7, tenant: acme}
  - advance: P1DT2H
  - signal: {node: ask, outcome: fine}
  - expect:
      initiator: ana
      correlation_key: order-7
      variables:
        name: facts
        label: For Zoë
        who: ana
        key: order-7
        tenant: acme
        last: fine
        has_id: true
        has_step_key: true
        has_seed: true
        began: 2027-03-01T08:00:00Z
        at: 2027-03-02T10:00:00Z
---
test: a status lasts until a later node gives another
steps:
  - start: {workflow: facts, variables: {customer: {name: Ben}}}
  - expect: {status: new, waiting: [ask]}
  - signal: {node: ask}
  - restart: {}
  - expect: {status: read, waiting: [hold]}
---
test: a value in a label is not expanded again
steps:
  - start: {workflow: facts, variables: {customer: {name: "{{ pin }}"}, pin: 1234}}
  - expect: {label: "For {{ pin }}"}
---
workflow: swap
nodes:
  start: {type: start, next: swap}
  swap: {type: variables, config: {set: {a: b, b: a, n: 1.50}, values: {literal: a + b, list: [1, {k: null}]}}}
---
test: all expressions are evaluated before any is written, and values are not evaluated
steps:
  - start: {workflow: swap, variables: {a: 1, b: 2}}
  - expect: {variables: {a: 2, b: 1, n: 1.5, literal: a + b, list: [1, {k: null}]}}
---
workflow: poll
nodes:
  start: {type: start, next: [fork, outsider]}
  fork: {next: [a, b, c, silent]}
  a: &ask {type: wait, config: {payload_variable: pick, completion_scope: token}, next: meet}
  b: *ask
  c: *ask
  silent: {next: meet}
  meet:
    join: wait_all
    collect:
      - {from: pick, into: picks}
      - {from: pick, into: kinds, distinct: true}
      - {from: pick, into: private, completion_scope: token}
    next: inside
  inside: {type: variables, config: {set: {seen_inside: private}}}
  outsider: {type: wait, next: outside}
  outside: {type: variables, config: {set: {seen_outside: 'private ?? "nothing"'}}}
---
test: collect keeps the order of the branches, drops repeats with distinct, and can write to the branch
steps:
  - start: {workflow: poll}
  - signal: {node: c, payload: tea}
  - signal: {node: b, payload: milk}
  - signal: {node: a, payload: tea}
  - signal: {node: outsider}
  - expect:
      state: completed
      variables: {picks: [tea, milk, tea], kinds: [tea, milk], seen_inside: [tea, milk, tea], seen_outside: nothing}
      unset: [pick, private]
