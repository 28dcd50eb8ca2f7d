workflow: expense
description: Small claims are paid at once, and the rest wait for a review.
label: "Claim by {{ requester }}"
inputs:
  requester: {type: string, required: true}
  amount: {type: number, required: true}
nodes:
  start: {type: start, next: route}
  route:
    type: exclusive
    next:
      - {to: pay, when: amount < 100}
      - {to: review, else: true}
  review:
    type: wait
    status: in review
    config: {payload_variable: decision}
    next:
      - {to: pay, outcome: approved}
      - {to: declined, outcome: rejected}
  pay:
    type: variables
    status: settled
    config: {set: {cents: int(amount * 100)}}
    next: paid
  paid: {type: end}
  declined: {type: end, status: settled}
