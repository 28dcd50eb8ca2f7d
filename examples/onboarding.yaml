workflow: onboarding
description: Checks a new hire's background, and then opens their accounts.
label: "Onboarding of {{ name }}"
inputs:
  name: {type: string, required: true}
  systems: {type: array, default: [mail, chat]}
nodes:
  start: {type: start, next: check}
  check:
    type: subprocess
    config:
      process: background_check
      input: [name|person]
      child_status: show
      # The check is the company's business, so it does not belong to whoever asked for the hire.
      initiator_source: none
    timers: [{after: P14D}]
    next:
      - {to: accounts, outcome: clear, output: [reference|clearance]}
      - {to: declined, outcome: flagged, output: [reason]}
      - {to: abandoned, outcome: [timeout, canceled]}
  accounts:
    type: job
    status: opening accounts
    for_each: {in: systems, as: service, collect: {from: login, into: logins}}
    config: {topic: open_account, input: [name, service], output: [login]}
    next: hired
  hired: {type: end}
  declined: {type: end}
  abandoned: {type: end}
---
workflow: background_check
description: Searches the records, and has someone review any findings.
label: "Check of {{ person }}"
callable_as: subprocess
# Every parent is held to these at deploy.
inputs:
  person: {type: string, required: true}
outputs:
  clear: {reference: {type: string}}
  flagged: {reason: {type: string}}
nodes:
  start: {type: start, next: search}
  search:
    type: job
    status: searching records
    config: {topic: search_records, input: [person], output: [reference, findings]}
    next:
      - {to: clear, when: len(findings) == 0}
      - {to: review, else: true}
  review:
    type: wait
    status: under review
    config: {payload_variable: reason}
    timers: [{after: P2D, action: notify, message: "The findings on {{ person }} await review", repeat: true}]
    next:
      - {to: clear, outcome: accept}
      - {to: flagged, outcome: reject}
  clear: {type: end}
  flagged: {type: end}
