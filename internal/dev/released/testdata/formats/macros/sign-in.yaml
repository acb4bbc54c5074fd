version: 1
name: Sign in
description: Fill in the form.
parameters:
  user: Who signs in
  password: {description: A secret's name, default: QUOTED}
steps:
  - type: {target: "#n", text: "${user}"}
  - type: {target: "#p", text: "${password}"}
  - verify_value: {target: "#n", value: "${user}"}
