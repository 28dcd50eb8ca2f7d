%YAML 1.2
---
test: a flow that misspells its join's outcome is refused at deploy
steps:
  - error: did you mean "reached"
    deploy:
      workflow: vote
      nodes:
        start: {type: start, next: [tally, tally]}
        tally:
          join: {type: quorum, need: 2, condition: "true"}
          next: [{to: carried, outcome: reachd}, {to: lost}]
        carried: {type: end}
        lost: {type: end}
---
workflow: ballot
nodes:
  start: {type: start, next: [a, b]}
  a: &voter {type: wait, config: {payload_variable: vote, completion_scope: token}, next: tally}
  b: *voter
  tally: {join: {type: quorum, need: 2, condition: vote == "aye"}}
---
test: a ballot that is mended on its branch is not cast for the next voter
steps:
  - start: {workflow: ballot}
  - signal: {node: a}
  - resolve: {node: tally, action: retry, variables: {vote: aye}, on_branch: true}
  - signal: {node: b}
  - expect: {joining: [tally], unset: [vote], incidents: [{node: tally, message: vote}]}
---
workflow: recall
outputs: {recalled: {reason: {type: string}}}
nodes:
  start: {type: start, next: [pack, recalled]}
  pack: {type: wait, next: shipped}
  shipped: {type: end}
  recalled: {type: end, config: {terminate: true}}
---
test: an end that an operator completes still terminates
steps:
  - start: {workflow: recall}
  - resolve: {node: recalled, action: complete, variables: {reason: faulty}, outcome: recalled}
  - expect: {state: completed, outcome: recalled, waiting: []}
