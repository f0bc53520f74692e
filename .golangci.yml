version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        engine:
          files: ["**/engine/**", "!$test"]
          deny:
            - {pkg: fyne.io, desc: the engine runs without a display}
            - {pkg: go.etcd.io/bbolt, desc: only storage knows the store}
            - {pkg: mescla/storage, desc: imports point from storage to engine}
            - {pkg: mescla/ui, desc: imports point from ui to engine}
            - {pkg: mescla/canvas, desc: the engine runs without a display}
        storage:
          files: ["**/storage/**", "**/assets/**", "**/cmd/mescla/**"]
          deny:
            - {pkg: fyne.io, desc: the command line links no GUI}
            - {pkg: mescla/ui, desc: the command line links no GUI}
            - {pkg: mescla/canvas, desc: the command line links no GUI}
        canvas:
          files: ["**/canvas/**"]
          deny:
            - {pkg: mescla/engine, desc: the canvas knows nothing about data}
            - {pkg: mescla/storage, desc: the canvas knows nothing about data}
            - {pkg: mescla/ui, desc: imports point from ui to canvas}
    staticcheck:
      # Errors are sentences for people: where, what, and what to do.
      checks: [all, -ST1005]
    revive:
      enable-default-rules: true
      rules:
        - {name: error-strings, disabled: true}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
