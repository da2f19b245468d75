version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        # These writers keep their first error and report it on Flush.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteString
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteRune
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocritic:
      disabled-checks:
        - mapKey # tables of test input have keys with spaces on purpose
    misspell:
      ignore-rules:
        - unmigrateable # Pacemaker's spelling, which its output keeps
        - exportfs # a resource agent
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
