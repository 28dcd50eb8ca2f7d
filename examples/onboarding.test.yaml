test: a clear check opens an account in each system
load: [onboarding.yaml]
steps:
  - start: {workflow: onboarding, variables: {name: Ana}, initiator: ben}
  - {in: check, expect: {label: Check of Ana, initiator: null}}
  - {in: check, job: {expect: {variables: {person: Ana}}, complete: {reference: bc-1, findings: []}}}
  - job: {nth: 1, expect: {variables: {name: Ana, service: chat}}, complete: {login: "@ana"}}
  - job: {complete: {login: ana@example.com}}
  - expect: {state: completed, outcome: hired, variables: {clearance: bc-1, logins: [ana@example.com, "@ana"]}}
---
test: a rejection brings back its reason, and not the findings
load: [onboarding.yaml]
steps:
  - start: {workflow: onboarding, variables: {name: Ana}}
  - {in: check, job: {complete: {reference: bc-1, findings: [no such degree]}}}
  - expect: {status: under review}
  - {in: check, signal: {node: review, outcome: reject, payload: not qualified}}
  - expect: {outcome: declined, variables: {reason: not qualified}, unset: [findings, clearance]}
---
test: a review that nobody does is chased, and given up after two weeks
load: [onboarding.yaml]
steps:
  - start: {workflow: onboarding, variables: {name: Ana}}
  - advance: P1D
  - {in: check, job: {complete: {reference: bc-1, findings: [no such degree]}}}
  - advance: P13D
  - {in: check, expect: {state: canceled, notifications: {review: 6}}}
  - expect: {outcome: abandoned}
