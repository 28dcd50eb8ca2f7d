test: two approvals accept it, and the third reviewer is no longer asked
load: [vote.yaml]
steps:
  - start: {workflow: vote, variables: {proposal: a new logo}}
  - signal: {node: cho, outcome: approve}
  - expect: {waiting: [ana, ben], joining: [tally]}
  - signal: {node: ana, outcome: approve}
  - expect: {state: completed, outcome: accepted, waiting: [], variables: {votes: [approve, approve]}}
  - signal: {node: ben, outcome: reject, claimed: false}
---
test: a tie waits for the last vote
load: [vote.yaml]
steps:
  - start: {workflow: vote, variables: {proposal: a new logo}}
  - signal: {node: ben, outcome: reject}
  - signal: {node: ana, outcome: approve}
  - expect: {state: running, waiting: [cho]}
  - signal: {node: cho, outcome: reject}
  - expect: {state: completed, outcome: rejected, variables: {votes: [approve, reject, reject]}}
