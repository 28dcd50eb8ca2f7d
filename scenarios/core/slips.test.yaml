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
