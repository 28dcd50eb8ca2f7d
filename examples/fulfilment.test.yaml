test: when shipping fails, the payment is refunded and each item released
load: [fulfilment.yaml]
steps:
  - start: {workflow: fulfilment, variables: {items: [lamp, desk], total: 120}}
  - job: {node: reserve, complete: {reservation: r-lamp}}
  - job: {node: reserve, complete: {reservation: r-desk}}
  - job: {node: charge, complete: {payment: p-1}}
  - job: {node: ship, fail: no carrier}
  - advance: PT1H
  - job: {node: ship, fail: no carrier}
  - expect: {waiting: [refund]}
  - job: {node: refund, expect: {variables: {payment: p-1}}, complete: {}}
  - job: {node: release, expect: {variables: {reservation: r-desk}}, complete: {}}
  - job: {node: release, expect: {variables: {reservation: r-lamp}}, complete: {}}
  - expect: {state: completed, outcome: undone}
---
test: a declined card has nothing to refund
load: [fulfilment.yaml]
steps:
  - start: {workflow: fulfilment, variables: {items: [lamp], total: 20}}
  - job: {node: reserve, complete: {reservation: r-lamp}}
  - job: {node: charge, business_error: {code: declined}}
  - job: {node: release, complete: {}}
  - expect: {outcome: undone, visits: {refund: 0}}
---
test: canceling undoes what was done so far
load: [fulfilment.yaml]
steps:
  - start: {workflow: fulfilment, variables: {items: [lamp, desk], total: 120}}
  - job: {node: reserve, complete: {reservation: r-lamp}}
  - cancel: {}
  - expect: {state: compensating, waiting: [release]}
  - job: {node: release, expect: {variables: {reservation: r-lamp}}, complete: {}}
  - expect: {state: canceled}
---
test: an order that ships undoes nothing
load: [fulfilment.yaml]
steps:
  - start: {workflow: fulfilment, variables: {items: [lamp], total: 20}}
  - job: {node: reserve, complete: {reservation: r-lamp}}
  - job: {node: charge, complete: {payment: p-1}}
  - job: {node: ship, complete: {}}
  - expect: {outcome: shipped, visits: {refund: 0, release: 0}}
