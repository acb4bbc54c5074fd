# yaml-language-server: $schema=../../docs/scenario.schema.json
version: 1
name: A finished task stays finished
baseUrl: http://127.0.0.1:3000
variables:
  task: Walk the dog
steps:
  - include: {file: ../macros/add-task.yaml, with: {title: "${task}"}}
  - click: "getByRole('checkbox', { name: '${task}' })"
  - verify_request: {url: /api/tasks, fetch: true, json: {title: "${task}", done: true}}
  - reload
  - verify_value: {target: "getByRole('checkbox', { name: '${task}' })", value: true}
  - verify_text_visible: 0 items left
