workflow: order
description: Takes a payment, waits for the customer's confirmation, and books a shipment.
label: "Order {{ system.correlation_key }}"
inputs:
  amount: {type: number, required: true}
  carrier: {type: string, required: true, description: The URL of the carrier's API}
  remind_after: {type: string, default: P1D}
  give_up_after: {type: string, default: P3D}
nodes:
  start: {type: start, next: charge}
  charge:
    type: job
    status: paying
    config: {topic: payments, input: [amount], output: [receipt]}
    retry: {max_attempts: 3, backoff: 200ms}
    next:
      - {to: confirm}
      - {to: declined, outcome: card_declined}
  confirm:
    type: wait
    status: awaiting confirmation
    config: {message: confirmed, payload_variable: address}
    timers:
      - after: "{{ remind_after }}"
        action: {type: notify, tag: reminder, message: "Please confirm order {{ system.correlation_key }}."}
      - after: "{{ give_up_after }}"
    next:
      - {to: ship}
      - {to: refund, outcome: timeout}
  ship:
    type: http
    status: shipping
    config:
      method: POST
      url: "{{ carrier }}/shipments"
      body: {order: "{{ system.correlation_key }}", address: "{{ address }}"}
      output: {tracking: body.tracking}
    # The Idempotency-Key header is the same for every try, so the POST is safe to repeat.
    retry: {max_attempts: 3, backoff: 200ms}
    next: shipped
  refund:
    type: job
    status: refunding
    config: {topic: refunds, input: [receipt]}
    next: abandoned
  shipped: {type: end, status: shipped}
  declined: {type: end, status: declined}
  abandoned: {type: end, status: refunded}
