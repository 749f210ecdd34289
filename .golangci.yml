version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^lua\.LTable\.RawSet(String|H)?$
          msg: it breaks the sandbox's tables; use sandbox.Set
    gocritic:
      disabled-checks: [captLocal] # L is gopher-lua's name for a Lua thread
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: error-strings
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
        - name: unreachable-code
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: (^|/)npl/internal/sandbox/|_test\.go$
formatters:
  enable: [gofmt]
