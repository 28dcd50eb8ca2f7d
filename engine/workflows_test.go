package engine

import (
	"fmt"
	"strings"
)

// The workflows that several tests run.
const (
	// approval waits once.
	approval = `
workflow: approval
nodes:
  start: {type: start, next: review}
  review: {type: wait, config: {payload_variable: answer}, next: done}
  done: {type: end}
`
	// counter counts its signals in n, for ever.
	counter = `
workflow: counter
variables: {n: 0}
nodes:
  start: {type: start, next: pause}
  pause: {type: wait, config: {payload_variable: last}, next: add}
  add: {type: variables, config: {set: {n: n + 1}}, next: pause}
`
	// spinner counts to until without waiting.
	spinner = `
workflow: spinner
variables: {n: 0}
nodes:
  start: {type: start, next: add}
  add:
    type: variables
    config: {set: {n: n + 1}}
    next: [{to: add, when: n < until}, {to: done, else: true}]
  done: {type: end}
`
	// needy raises an incident unless amount is set.
	needy = `
workflow: needy
nodes:
  start: {type: start, next: price}
  price: {type: variables, config: {set: {total: amount * 2}}, next: done}
  done: {type: end}
`
)

// wide is a workflow that sends that many tokens to one node of a type, and joins them.
func wide(tokens int, node string) string {
	return fmt.Sprintf(`
workflow: wide
nodes:
  start: {type: start, next: [%s]}
  work: {%s, next: gather}
  gather: {join: matching, next: done}
  done: {type: end}
`, strings.TrimSuffix(strings.Repeat("work, ", tokens), ", "), node)
}

const (
	waits = "type: wait"
	fails = "type: variables, config: {set: {total: amount * 2}}"
)
