# Builds the archives and packages into dist/:
#
#   goreleaser release --snapshot --clean
version: 2
project_name: pacesim

before:
  hooks:
    - env SOURCE_DATE_EPOCH={{ .CommitTimestamp }} go run ./internal/testing/cmd/gendocs build

builds:
  # The version comes from Go's build information, so nothing is passed in.
  - main: ./cmd/pacesim
    env:
      - CGO_ENABLED=0
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets:
      - linux_amd64
      - linux_arm64
      - linux_ppc64le
      - linux_s390x
      - darwin_amd64
      - darwin_arm64
      - windows_amd64

archives:
  - format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - docs/*.md
      - src: build/man/*
        dst: man
      - src: build/completions/*
        dst: completions

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The pacesim authors
    license: MIT
    section: admin
    description: |-
      Tell what a Pacemaker cluster will do, and why
      pacesim makes the decisions of Pacemaker 3.0's scheduler from a file and
      gives the cause of each. It also predicts Ansible rolling upgrades. It
      never changes a running cluster.
    mtime: "{{ .CommitDate }}"
    contents:
      - src: build/man/*
        dst: /usr/share/man/man1/
      - src: build/completions/pacesim.bash
        dst: /usr/share/bash-completion/completions/pacesim
      - src: build/completions/pacesim.fish
        dst: /usr/share/fish/vendor_completions.d/pacesim.fish
      - src: build/completions/pacesim.zsh
        dst: /usr/share/zsh/vendor-completions/_pacesim
        packager: deb
      - src: build/completions/pacesim.zsh
        dst: /usr/share/zsh/site-functions/_pacesim
        packager: rpm
      - src: docs/*.md
        dst: /usr/share/doc/pacesim/
      - src: LICENSE
        dst: /usr/share/doc/pacesim/copyright
        packager: deb
      - src: LICENSE
        dst: /usr/share/licenses/pacesim/LICENSE
        type: license
        packager: rpm

# The project is not published anywhere, so even a tagged build stays in dist/.
release:
  disable: true
