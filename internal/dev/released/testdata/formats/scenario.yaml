# Set TOKEN in the file given to --secrets.
version: 1
name: Send the form
baseUrl: "http://127.0.0.1:46073"
secrets: [TOKEN]
steps:
  - navigate: {url: /}
  - type: {target: "#n", text: Milk}
  - type: {target: "#p", text: TOKEN}
  - click: {target: "#b"}
  - verify_request: {url: "**/api/x", status: 200}
  - verify_value: {target: "#n", value: Milk}
