workflow: fulfilment
description: Reserves, charges and ships an order, and undoes it if shipping fails.
inputs:
  items: {type: array, required: true}
  total: {type: number, required: true}
nodes:
  start: {type: start, next: reserve}
  reserve:
    type: job
    for_each: {in: items, as: item}
    config: {topic: reserve, input: [item], output: [reservation]}
    compensate: release
    next: charge
  charge:
    type: job
    config: {topic: charge, input: [total], output: [payment]}
    compensate: refund
    next: [{to: ship}, {to: undo, outcome: declined}]
  ship:
    type: job
    config: {topic: ship, input: [items]}
    retry: {max_attempts: 2, backoff: PT1H}
    next: [{to: shipped}, {to: undo, outcome: failed}]
  undo: {type: compensate, next: undone}
  shipped: {type: end}
  undone: {type: end}

  # No flow leads to these. Each sees the variables of the step, or the item, that it undoes.
  release: {type: job, config: {topic: release, input: [reservation]}}
  refund: {type: job, config: {topic: refund, input: [payment]}}
