workflow: get
nodes:
  start: {type: start, next: call}
  call: {type: http, config: {url: "https://shop.test/a"}}
---
workflow: post
nodes:
  start: {type: start, next: call}
  call: {type: http, config: {method: POST, url: "https://shop.test/a", output: {id: body.id}, outcomes: {"402": declined, "409": known, "202": accepted}}, next: [done, {to: declined, outcome: declined}]}
  done: {type: end}
  declined: {type: end}
---
test: values are escaped for the path and the query
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: http, config: {url: "{{ base }}/items/{{ id }}?a={{ id }}", query: {tag: ["{{ tag }}", z]}}}
  - start: {workflow: p, variables: {base: "https://shop.test/v1", id: "a/b?c&d#é", tag: x}}
  - http: {expect: {method: GET, url: "https://shop.test/v1/items/a%2Fb%3Fc%26d%23%C3%A9?a=a%2Fb%3Fc%26d%23%C3%A9&tag=x&tag=z"}}
  - expect: {state: completed}
---
test: a value cannot climb the path, or break a header
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: http, config: {url: "https://shop.test/items/{{ id }}", headers: {X-Note: "{{ note }}"}}}
  - start: {workflow: p, variables: {id: "..", note: ok}}
  - expect: {incidents: [{node: call, kind: step_failed}]}
  - start: {workflow: p, variables: {id: a, note: "a\r\nX-Admin: 1"}}
  - expect: {incidents: [{node: call, kind: step_failed, message: X-Note}]}
---
test: a JSON body keeps types, and a secret is filled in only where the workflow names it
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: http, config: {method: PUT, url: "https://shop.test/a", headers: {Authorization: "Bearer {{ secret.KEY }}"}, body: {n: "{{ n }}", text: "say {{ text }}"}}}
  - start: {workflow: p, variables: {n: 3544790567247868102, text: '"{{ secret.KEY }}"'}}
  - restart: {}
  - http: {expect: {method: PUT, headers: {Authorization: Bearer secret-KEY, Content-Type: application/json}, body: {n: 3544790567247868102, text: 'say "{{ secret.KEY }}"'}}}
---
test: a text body is escaped for its type
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: json}
        json: {type: http, config: {method: POST, url: "https://shop.test/a", headers: {Content-Type: application/json}, body: '{"a": "{{ v }}", "b": {{ v }}}'}, next: xml}
        xml: {type: http, config: {method: POST, url: "https://shop.test/a", headers: {Content-Type: text/xml}, body: "<a>{{ w }}</a>"}}
  - start: {workflow: p, variables: {v: 'x"y', w: "<b>&"}}
  - http: {node: json, expect: {body: {a: 'x"y', b: 'x"y'}}}
  - http: {node: xml, expect: {body: "<a>&#60;b&#62;&#38;</a>"}}
---
test: a form is URL-encoded
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: http, config: {method: POST, url: "https://shop.test/a", form: {a: "{{ v }}"}}}
  - start: {workflow: p, variables: {v: "1&b=2"}}
  - http: {expect: {headers: {Content-Type: application/x-www-form-urlencoded}, body: "a=1%26b%3D2"}}
---
test: output maps the response, in its completion_scope
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: http, config: {url: "https://shop.test/a", output: {code: status, tag: headers.ETag, id: body.order.id}, completion_scope: token}, next: copy}
        copy: {type: variables, config: {set: {all: "[code, tag, id]"}}}
  - start: {workflow: p}
  - http: {status: 201, headers: {etag: v1}, body: {order: {id: 3544790567247868102}}}
  - expect: {variables: {all: [201, v1, 3544790567247868102]}, unset: [id]}
---
test: a listed status is an outcome, which is strict unless it is 2xx
steps:
  - start: {workflow: post}
  - http: {status: 402}
  - expect: {outcome: declined, unset: [id]}
  - start: {workflow: post}
  - http: {status: 202}
  - expect: {outcome: done}
  - start: {workflow: post}
  - http: {status: 409}
  - expect: {incidents: [{kind: no_route}]}
---
test: a missing output fails the step, and retry does not call again
steps:
  - start: {workflow: post}
  - http: {body: {}}
  - resolve: {action: retry}
  - expect: {incidents: [{kind: step_failed, message: body.id}]}
  - {http: {}, error: no such http}
---
test: a POST is made once
steps:
  - start: {workflow: post}
  - http: {status: 503, body: overloaded}
  - expect: {incidents: [{kind: step_failed, message: overloaded}]}
  - start: {workflow: post}
  - http: {fail: connection reset}
  - expect: {incidents: [{kind: step_failed, message: connection reset}]}
---
test: a GET is made three times
steps:
  - start: {workflow: get}
  - http: {status: 500}
  - advance: PT1M
  - http: {fail: connection reset}
  - restart: {down: PT1M}
  - expect: {incidents: []}
  - http: {status: 500}
  - expect: {incidents: [{kind: step_failed, message: "500"}]}
---
test: Retry-After is honoured, as seconds or as a date
steps:
  - start: {workflow: get}
  - http: {status: 429, headers: {Retry-After: "600"}}
  - restart: {down: PT9M59S}
  - {http: {}, error: no such http}
  - advance: 1
  - http: {status: 503, headers: {Retry-After: "Mon, 04 Jan 2027 10:00:00 GMT"}}
  - advance: PT49M59S
  - {http: {}, error: no such http}
  - advance: 1
  - http: {}
  - expect: {state: completed}
---
test: a response over max_response_bytes fails the step
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: http, config: {url: "https://shop.test/a", max_response_bytes: 4}, retry: {max_attempts: 1}}
  - start: {workflow: p}
  - http: {body: four}
  - expect: {state: completed}
  - start: {workflow: p}
  - http: {body: seven}
  - expect: {incidents: [{node: call, kind: step_failed}]}
---
test: an Idempotency-Key of the workflow's own is sent as written
steps:
  - deploy:
      workflow: p
      nodes:
        start: {type: start, next: call}
        call: {type: http, config: {method: POST, url: "https://shop.test/a", headers: {Idempotency-Key: "order-{{ id }}"}}}
  - start: {workflow: p, variables: {id: 7}}
  - http: {expect: {headers: {Idempotency-Key: order-7}}}
