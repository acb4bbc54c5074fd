# yaml-language-server: $schema=../../docs/scenario.schema.json
version: 1
name: Add task
description: Open the to-do app, add a task, and check that the server stored it.
baseUrl: ${site}
parameters:
  title: What is to be done
  site: {description: Where the app runs, default: "http://127.0.0.1:3000"}
steps:
  - navigate: /todo
  - type: {target: "getByRole('textbox', { name: 'New task' })", text: "${title}", submit: true}
  - verify_request: {url: /api/tasks, method: POST, status: 201, json: {title: "${title}"}}
