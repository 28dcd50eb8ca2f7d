workflow: part
nodes:
  start: {type: start, next: one}
  one: {type: wait}
---
workflow: latest
nodes:
  start: {type: start, next: go}
  go: {type: wait, next: call}
  call: {type: subprocess, config: {process: part, version: latest}}
---
workflow: pinned
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: part, version: 1}}
---
workflow: embeds
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: part, child_mode: embedded}}
---
test: latest is resolved at the launch, and a pin stays
steps:
  - start: {workflow: latest}
  - deploy:
      workflow: part
      nodes:
        start: {type: start, next: two}
        two: {type: wait}
  - signal: {node: go}
  - {in: call, expect: {version: 2, waiting: [two]}}
  - start: {workflow: pinned}
  - {in: call, expect: {version: 1, waiting: [one]}}
---
test: an embedded child's version is recorded when the parent is deployed
steps:
  - deploy:
      workflow: part
      nodes:
        start: {type: start, next: two}
        two: {type: wait}
  - start: {workflow: embeds, as: old}
  - expect: {waiting: [call/one]}
  - deploy:
      workflow: embeds
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: part, child_mode: embedded}}
  - start: {workflow: embeds}
  - expect: {version: 2, waiting: [call/two]}
  - restart: {}
  - {of: old, signal: {node: call/one}}
  - {of: old, expect: {state: completed}}
---
test: latest passes over a retired version
steps:
  - deploy:
      workflow: part
      nodes:
        start: {type: start, next: two}
        two: {type: wait}
  - workflow: {name: part, change: retire, version: 2}
  - start: {workflow: latest}
  - signal: {node: go}
  - {in: call, expect: {version: 1}}
  - workflow: {name: part, change: restore, version: 2}
  - start: {workflow: part}
  - expect: {version: 2}
---
test: a disabled child stops the launch until it is enabled
steps:
  - workflow: {name: part, change: disable}
  - restart: {}
  - start: {workflow: pinned}
  - expect: {incidents: [{node: call, kind: launch_refused, message: disabled}], children: {call: 0}}
  - workflow: {name: part, change: enable}
  - resolve: {action: retry}
  - {in: call, expect: {waiting: [one]}}
---
test: a disabled workflow still runs where it is embedded
steps:
  - workflow: {name: part, change: disable}
  - {start: {workflow: part}, error: disabled}
  - start: {workflow: embeds}
  - expect: {waiting: [call/one]}
---
test: a child cannot be deleted while a parent names it
steps:
  - {workflow: {name: part, change: delete}, error: latest}
  - workflow: {name: latest, change: delete}
  - workflow: {name: pinned, change: delete}
  - {workflow: {name: part, change: delete}, error: embeds}
  - workflow: {name: embeds, change: delete}
  - workflow: {name: part, change: delete}
  - {start: {workflow: part}, error: part}
---
test: a child or a version that does not exist is refused
steps:
  - error: parts
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: parts}}
  - error: version
    deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: subprocess, config: {process: part, version: 7}}
