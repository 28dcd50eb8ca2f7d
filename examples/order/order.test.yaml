test: an order that is paid and confirmed is shipped
load: [order.yaml]
steps:
  - start: {workflow: order, correlation_key: A-1, variables: {amount: 40, carrier: "https://carrier.example"}}
  - job: {node: charge, expect: {topic: payments, variables: {amount: 40}}, complete: {receipt: r-1}}
  - expect: {waiting: [confirm], status: awaiting confirmation}
  - message: {name: confirmed, key: A-1, payload: 1 Mill Lane}
  - http:
      node: ship
      expect: {method: POST, url: "https://carrier.example/shipments", body: {order: A-1, address: 1 Mill Lane}}
      body: {tracking: T-1}
  - expect: {outcome: shipped, variables: {tracking: T-1}, notifications: {confirm: 0}}
---
test: a customer who says nothing is reminded after a day, and refunded after three
load: [order.yaml]
steps:
  - start: {workflow: order, correlation_key: A-2, variables: {amount: 40, carrier: "https://carrier.example"}}
  - job: {node: charge, complete: {receipt: r-2}}
  - advance: P1D
  - expect: {waiting: [confirm], notifications: {confirm: 1}}
  - restart: {down: P2D}
  - job: {node: refund, expect: {variables: {receipt: r-2}}, complete: {}}
  - expect: {outcome: abandoned, status: refunded, visits: {ship: 0}}
---
test: a card that is declined ends the order
load: [order.yaml]
steps:
  - start: {workflow: order, correlation_key: A-3, variables: {amount: 5000, carrier: "https://carrier.example"}}
  - job: {node: charge, business_error: {code: card_declined}}
  - expect: {state: completed, outcome: declined, visits: {confirm: 0}}
---
test: a bank and a carrier that fail once are tried again
load: [order.yaml]
steps:
  - start: {workflow: order, correlation_key: A-4, variables: {amount: 40, carrier: "https://carrier.example"}}
  - message: {name: confirmed, key: A-4, payload: 1 Mill Lane} # it is kept until the order waits for it
  - job: {node: charge, fail: the bank is down}
  - advance: 1s
  - job: {node: charge, expect: {attempt: 2}, complete: {receipt: r-4}}
  - http: {node: ship, status: 503}
  - advance: 1s
  - http: {node: ship, body: {tracking: T-4}}
  - expect: {outcome: shipped, variables: {tracking: T-4}}
