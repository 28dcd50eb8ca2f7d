# Needs the fraud module; see fraud/main.go. Adding fraud-v2 while a claim waits
# for its receipt changes the route that the claim then takes.
workflow: screening
description: A claim waits for its receipt, and is then screened by a plugin.
label: "Claim by {{ requester }}"
inputs:
  requester: {type: string, required: true}
  amount: {type: number, required: true}
nodes:
  start: {type: start, next: receipt}
  receipt: {type: wait, status: awaiting receipt, next: screen}
  screen:
    type: exclusive
    status: screened
    next:
      - {to: flagged, when: {type: fraud.risky, over: 500}}
      - {to: paid, else: true}
  flagged: {type: end}
  paid: {type: end}
