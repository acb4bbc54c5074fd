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

    # Imports point one way: cmd → internal/app → server → tools → pool → cdp → axtree.
    # Tests may import any layer, so that they can drive the whole. A trailing $
    # names a package without those below it.
    depguard:
      rules:
        dev:
          files:
            - "${base-path}/**"
            - "!${base-path}/internal/dev/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/internal/dev, desc: nothing in the binary imports internal/dev }
        app:
          files:
            - "${base-path}/**"
            - "!${base-path}/cmd/**"
            - "!${base-path}/internal/app/**"
            - "!${base-path}/internal/dev/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/internal/app, desc: only cmd and internal/dev import internal/app }
        internal:
          files:
            - "${base-path}/internal/**"
            - "!${base-path}/internal/app/**"
            - "!${base-path}/internal/dev/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/server, desc: this part of internal is below server }
            - { pkg: github.com/axwright/axwright/tools, desc: this part of internal is below tools }
            - { pkg: github.com/axwright/axwright/pool, desc: this part of internal is below pool }
        server:
          files:
            - "${base-path}/server/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/cdp, desc: tools hands server what it needs of pages }
        tools:
          files:
            - "${base-path}/tools/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/server, desc: server is above tools }
        pool:
          files:
            - "${base-path}/pool/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/server, desc: server is above pool }
            - { pkg: github.com/axwright/axwright/tools, desc: tools is above pool }
        cdp:
          files:
            - "${base-path}/cdp/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/server, desc: server is above cdp }
            - { pkg: github.com/axwright/axwright/tools, desc: tools is above cdp }
            - { pkg: github.com/axwright/axwright/pool, desc: pool is above cdp }
        axtree:
          files:
            - "${base-path}/axtree/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/server, desc: server is above axtree }
            - { pkg: github.com/axwright/axwright/tools, desc: tools is above axtree }
            - { pkg: github.com/axwright/axwright/pool, desc: pool is above axtree }
            - { pkg: github.com/axwright/axwright/cdp, desc: cdp is above axtree }
        below-server:
          files:
            - "${base-path}/server/*/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/server$, desc: a sub-package never imports its parent }
        below-tools:
          files:
            - "${base-path}/tools/*/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/tools$, desc: a sub-package never imports its parent }
        below-pool:
          files:
            - "${base-path}/pool/*/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/pool$, desc: a sub-package never imports its parent }
        below-cdp:
          files:
            - "${base-path}/cdp/*/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/cdp$, desc: a sub-package never imports its parent }
        leaves:
          files:
            - "${base-path}/cdp/devices/**"
            - "${base-path}/cdp/storagestate/**"
            - "${base-path}/cdp/internal/describe/**"
            - "${base-path}/cdp/internal/fieldvalue/**"
            - "${base-path}/cdp/internal/ring/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/cdp, desc: a leaf of cdp needs no browser }
            - { pkg: github.com/chromedp/cdproto, desc: a leaf of cdp knows no protocol }
        below-axtree:
          files:
            - "${base-path}/axtree/*/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/axtree$, desc: a sub-package never imports its parent }
        below-script:
          files:
            - "${base-path}/internal/script/*/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/internal/script$, desc: a sub-package never imports its parent }
        step:
          files:
            - "${base-path}/internal/step/**"
            - "!$test"
          deny:
            - { pkg: github.com/axwright/axwright/internal/codegen, desc: a step knows no output language }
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
