# yaml-language-server: $schema=../../docs/scenario.schema.json
version: 1
name: Add a task
baseUrl: http://127.0.0.1:3000
steps:
  - navigate: {url: /todo}
  - type: {target: "getByRole('textbox', { name: 'New task' })", text: Milk, submit: true}
  - verify_text_visible: {text: Task saved}
  - verify_text_visible: {text: 1 item left}
  - verify_request: {url: "**/api/tasks", method: POST, status: 201, json: {title: Milk}}
