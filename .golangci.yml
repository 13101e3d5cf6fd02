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
    #   cmd -> workflow, report -> conform -> port -> repair -> audit -> change -> patch, lang -> text
    #                                         port -> rules, merge
    # A rule of the engine lists all that its packages may import from this module.
    depguard:
      rules:
        text:
          list-mode: lax
          files: ["**/internal/{text,note,git,parallel}/*.go", "!$test"]
          deny: &ours
            - pkg: backport/
              desc: imports point one way; see .golangci.yml
        patch-and-lang:
          list-mode: lax
          files: ["**/patch/*.go", "**/internal/lang/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/text]
        rules-and-change-and-precedent:
          list-mode: lax
          files: ["**/rules/*.go", "**/internal/change/*.go", "**/internal/precedent/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/lang, backport/internal/text, backport/patch]
        merge:
          list-mode: lax
          files: ["**/internal/merge/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/change, backport/internal/lang, backport/internal/note, backport/internal/precedent, backport/internal/text, backport/patch]
        audit-and-evolved:
          list-mode: lax
          files: ["**/internal/audit/*.go", "**/internal/evolved/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/change, backport/internal/lang, backport/internal/note, backport/internal/text]
        repair:
          list-mode: lax
          files: ["**/internal/repair/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/audit, backport/internal/lang, backport/internal/note, backport/internal/precedent, backport/internal/text]
        jtreg:
          list-mode: lax
          files: ["**/internal/jtreg/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/audit, backport/internal/lang, backport/internal/note, backport/internal/repair, backport/internal/text, backport/rules]
        tree-and-index:
          list-mode: lax
          files: ["**/internal/tree/*.go", "**/internal/index/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/git, backport/internal/index, backport/internal/lang, backport/internal/text, backport/patch]
        port:
          list-mode: lax
          files: ["**/internal/port/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/audit, backport/internal/change, backport/internal/evolved, backport/internal/jtreg, backport/internal/lang, backport/internal/marker, backport/internal/merge, backport/internal/note, backport/internal/precedent, backport/internal/repair, backport/internal/text, backport/internal/tree, backport/patch, backport/rules]
        conform:
          list-mode: lax
          files: ["**/internal/conform/*.go", "!$test"]
          deny: *ours
          allow: [backport/internal/change, backport/internal/lang, backport/internal/note, backport/internal/port, backport/internal/text, backport/internal/tree, backport/patch, backport/rules]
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
