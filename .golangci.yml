version: "2"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  disable: [govet] # make lint runs go vet itself
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  exclusions:
    presets: [std-error-handling]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: error-naming
        - name: error-return
        - name: exported
        - name: file-length-limit
          arguments: [{ max: 500 }]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: var-naming

    # Imports point one way: cmd → server → tools → pool → cdp → axtree.
    # Tests may import any layer, so that they can drive the whole.
    depguard:
      rules:
        server:
          files: ["${base-path}/server/**", "!$test"]
          deny:
            - { pkg: github.com/axwright/axwright/cmd, desc: cmd is above server }
        tools:
          files: ["${base-path}/tools/**", "!$test"]
          deny:
            - { pkg: github.com/axwright/axwright/cmd, desc: cmd is above tools }
            - { pkg: github.com/axwright/axwright/server, desc: server is above tools }
        pool:
          files: ["${base-path}/pool/**", "!$test"]
          deny:
            - { pkg: github.com/axwright/axwright/cmd, desc: cmd is above pool }
            - { pkg: github.com/axwright/axwright/server, desc: server is above pool }
            - { pkg: github.com/axwright/axwright/tools, desc: tools is above pool }
        cdp:
          files: ["${base-path}/cdp/**", "!$test"]
          deny:
            - { pkg: github.com/axwright/axwright/cmd, desc: cmd is above cdp }
            - { pkg: github.com/axwright/axwright/server, desc: server is above cdp }
            - { pkg: github.com/axwright/axwright/tools, desc: tools is above cdp }
            - { pkg: github.com/axwright/axwright/pool, desc: pool is above cdp }
        axtree:
          files: ["${base-path}/axtree/**", "!$test"]
          deny:
            - { pkg: github.com/axwright/axwright/cmd, desc: cmd is above axtree }
            - { pkg: github.com/axwright/axwright/server, desc: server is above axtree }
            - { pkg: github.com/axwright/axwright/tools, desc: tools is above axtree }
            - { pkg: github.com/axwright/axwright/pool, desc: pool is above axtree }
            - { pkg: github.com/axwright/axwright/cdp, desc: cdp is above axtree }
        protocol:
          files:
            - "${base-path}/cmd/**"
            - "${base-path}/server/**"
            - "${base-path}/tools/**"
            - "${base-path}/pool/**"
            - "${base-path}/axtree/**"
            - "!$test"
          deny:
            - { pkg: github.com/chromedp, desc: only cdp speaks the DevTools protocol }
        mcp-server:
          files: ["!${base-path}/server/**", "!$test"]
          deny:
            - { pkg: github.com/mark3labs/mcp-go/server, desc: only server serves MCP }
        mcp-types:
          files:
            - "${base-path}/tools/**"
            - "${base-path}/pool/**"
            - "${base-path}/cdp/**"
            - "${base-path}/axtree/**"
            - "!$test"
          deny:
            - { pkg: github.com/mark3labs/mcp-go, desc: MCP ends at server }
