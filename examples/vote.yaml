workflow: vote
description: Three reviewers vote, and two who agree settle it.
label: "Vote on {{ proposal }}"
inputs:
  proposal: {type: string, required: true}
nodes:
  start: {type: start, next: [ana, ben, cho]}
  # Each vote stays on its own branch, where the join reads it.
  ana: &reviewer
    type: wait
    config: {payload_variable: vote, completion_scope: token}
    next: {to: tally, outcome: [approve, reject]}
  ben: *reviewer
  cho: *reviewer
  tally:
    join: {type: quorum, need: majority, condition: vote == "approve"}
    collect: {from: vote, into: votes}
    next:
      - {to: accepted, outcome: reached}
      - {to: rejected, outcome: no_quorum}
  accepted: {type: end}
  rejected: {type: end}
