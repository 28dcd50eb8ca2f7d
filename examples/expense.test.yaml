test: a small claim is paid at once
load: [expense.yaml]
steps:
  - start: {workflow: expense, variables: {requester: ana, amount: 19.99}}
  - expect:
      state: completed
      outcome: paid
      label: Claim by ana
      variables: {cents: 1999}
      visits: {review: 0}
---
test: a large claim waits for review, and is paid when it is approved
load: [expense.yaml]
steps:
  - start: {workflow: expense, variables: {requester: ana, amount: 250}}
  - expect: {state: running, status: in review, waiting: [review]}
  - signal: {node: review, outcome: approved}
  - expect: {state: completed, outcome: paid, status: settled, variables: {cents: 25000}}
---
test: a claim that is rejected is not paid
load: [expense.yaml]
steps:
  - start: {workflow: expense, variables: {requester: ana, amount: 100}}
  - signal: {node: review, outcome: rejected, payload: {reason: no receipt}}
  - expect:
      outcome: declined
      variables: {decision: {reason: no receipt}}
      unset: [cents]
---
test: a claim needs an amount
load: [expense.yaml]
steps:
  - start: {workflow: expense, variables: {requester: ana}}
    error: amount is required
