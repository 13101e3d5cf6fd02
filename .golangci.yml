version: "2"
run:
  allow-parallel-runners: true
linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports point one way:
    #   cmd -> workflow, report -> conform -> port -> rules, merge, linkage -> patch, text
    # A rule of the engine lists all that its packages may import from this module.
    depguard:
      rules:
        text:
          list-mode: lax
          files: ["**/internal/text/*.go", "**/internal/git/*.go", "**/internal/parallel/*.go", "!$test"]
          deny: &ours
            - pkg: backport/
              desc: imports point one way; see .golangci.yml
        patch:
          list-mode: lax
          files: ["**/patch/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/text]
        rules-and-merge:
          list-mode: lax
          files: ["**/rules/*.go", "**/internal/merge/*.go", "!$test"]
          deny: *ours
          allow: [backport/patch, backport/internal/text]
        linkage:
          list-mode: lax
          files: ["**/internal/linkage/*.go", "!$test"]
          deny: *ours
          allow: [backport/rules, backport/patch, backport/internal/text]
        tree:
          list-mode: lax
          files: ["**/internal/tree/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/git, backport/patch, backport/internal/text]
        port:
          list-mode: lax
          files: ["**/internal/port/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/linkage, backport/internal/merge, backport/internal/tree, backport/rules, backport/patch, backport/internal/text]
        conform:
          list-mode: lax
          files: ["**/internal/conform/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/port, backport/internal/merge, backport/internal/tree, backport/rules, backport/patch, backport/internal/text]
        commands-only:
          list-mode: lax
          files: ["$all", "!**/cmd/backport/*.go", "!$test"]
          deny:
            - pkg: backport/internal/workflow
              desc: only the commands run workflows
            - pkg: backport/internal/report
              desc: only the commands print
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
