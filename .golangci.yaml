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
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [require-error, encoded-compare]
    depguard:
      # Imports point one way:
      # cmd → cli → engine → (api; kernel → workflow → abi; store; host → abi).
      rules:
        abi:
          files: ["**/abi/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        api:
          files: ["**/api/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        sdk:
          files: ["**/sdk/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/braid-engine/braid/abi, github.com/braid-engine/braid/sdk]
        plugins:
          files: ["**/plugins/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/braid-engine/braid/abi
            - github.com/braid-engine/braid/sdk
            - github.com/braid-engine/braid/plugins
          deny:
            - {pkg: github.com/braid-engine/braid, desc: built-in plugins stand on the SDK alone}
        host:
          files: ["**/host/**", "!$test"]
          list-mode: lax
          allow: [github.com/braid-engine/braid/abi, github.com/braid-engine/braid/host]
          deny:
            - {pkg: github.com/braid-engine/braid, desc: the host knows the ABI alone}
        wazero:
          files: ["!**/host/**"]
          list-mode: lax
          deny:
            - {pkg: github.com/tetratelabs/wazero, desc: only the host runs Wasm}
        no-native-twin:
          files: ["!**/plugins/**", "!**/sdk/**", "!**/examples/**", "!**/testdata/**"]
          list-mode: lax
          deny:
            - {pkg: github.com/braid-engine/braid/plugins/, desc: plugins run as Wasm and never natively}
            - {pkg: github.com/expr-lang/expr, desc: expressions run in a plugin}
        workflow:
          files: ["**/engine/workflow/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/braid-engine/braid/abi, github.com/braid-engine/braid/internal/value, github.com/braid-engine/braid/internal/document]
          deny:
            - {pkg: github.com/braid-engine/braid, desc: a definition knows nothing of running}
        kernel:
          files: ["**/engine/kernel/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/braid-engine/braid/abi
            - github.com/braid-engine/braid/engine/workflow
            - github.com/braid-engine/braid/internal/document
            - github.com/braid-engine/braid/internal/value
          deny:
            - {pkg: github.com/braid-engine/braid, desc: the kernel asks through its Env}
            - {pkg: os, desc: the kernel does no I/O}
            - {pkg: net, desc: the kernel does no I/O}
            - {pkg: sync, desc: the kernel has no goroutines}
            - {pkg: math/rand, desc: chance is passed in}
        store:
          files: ["**/engine/store/**", "!$test"]
          list-mode: lax
          allow: [github.com/braid-engine/braid/engine/store]
          deny:
            - {pkg: github.com/braid-engine/braid, desc: a store holds rows and no logic}
        engine:
          files: ["**/engine/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/braid-engine/braid/internal/cli, desc: the engine is below the command line}
            - {pkg: github.com/braid-engine/braid/internal/scenario, desc: the engine is below the test runner}
        cmd:
          files: ["**/cmd/braid/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/braid-engine/braid/internal/cli]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
