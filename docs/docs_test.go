// Package docs_test runs the commands that the manual shows, and compares their
// output with the manual's.
//
// In a ```console block, a line that starts with "$ " is a shell command, and
// what follows is all that it prints; a line of "..." stands for any lines. Each
// page has its own copy of examples/, and each block starts beside that copy.
//
// To write the present output into the pages where it differs:
//
//	go test ./docs -update
package docs_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the output that the pages show")

// programs are all that a page may run: none installs anything or needs a cluster.
var programs = []string{"pacesim", "cat", "cp", "diff", "grep", "head", "ls", "mkdir", "sed", "sort", "tail", "wc"}

// TestMain lets the test's own program stand in for the command.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "pacesim" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

// pages returns the paths of the manual's pages, and of those at the top of the repository.
func pages(t *testing.T) []string {
	t.Helper()
	top, topErr := filepath.Glob("../*.md")
	manual, manualErr := filepath.Glob("*.md")
	if err := errors.Join(topErr, manualErr); err != nil || len(manual) == 0 {
		t.Fatalf("no pages found: %v", err)
	}
	return append(top, manual...)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPages(t *testing.T) {
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			checkPage(t, path)
		})
	}
}

func checkPage(t *testing.T, path string) {
	lines := strings.Split(read(t, path), "\n")
	blocks, err := consoleBlocks(lines)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	var revised []string
	copied := 0
	for _, block := range blocks {
		shell := newShell(t, dir)
		for _, c := range block {
			got, err := shell.run(t.Context(), c.script)
			switch {
			case err != nil:
				t.Fatalf("%s:%d: %v", path, c.line, err)
			case matches(c.output, got):
			case *update:
				revised = append(revised, lines[copied:c.outputAt]...)
				for _, line := range got {
					revised = append(revised, strings.TrimRight(c.indent+line, " "))
				}
				copied = c.outputAt + len(c.output)
			default:
				t.Errorf("%s:%d: $ %s\n(-shown +printed):\n%s", path, c.line, c.script, cmp.Diff(c.output, got))
			}
		}
	}
	if copied > 0 {
		if err := os.WriteFile(path, []byte(strings.Join(append(revised, lines[copied:]...), "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// shell keeps its directory and its last exit status from one command to the next.
type shell struct {
	runner *interp.Runner
	// The programs of a pipeline print at the same time.
	mu      sync.Mutex
	printed bytes.Buffer
}

func newShell(t *testing.T, dir string) *shell {
	s := new(shell)
	var err error
	s.runner, err = interp.New(
		interp.Dir(dir),
		interp.Env(expand.ListEnviron("PATH="+os.Getenv("PATH"), "GOCOVERDIR="+t.TempDir(), "TZ=UTC", "LC_ALL=C")),
		interp.StdIO(nil, s, s),
		interp.ExecHandlers(onlyPrograms),
	)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func onlyPrograms(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		if !slices.Contains(programs, args[0]) {
			return fmt.Errorf("%s is not among %v; show it in a ```sh block, which is not run", args[0], programs)
		}
		if args[0] == "pacesim" {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			args = append([]string{self}, args...)
		}
		return next(ctx, args)
	}
}

func (s *shell) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.printed.Write(p)
}

// run returns the lines that a script prints. Its exit status is no error: a
// page shows that with "echo $?".
func (s *shell) run(ctx context.Context, script string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	s.printed.Reset()
	for _, statement := range file.Stmts {
		err := s.runner.Run(ctx, statement)
		if _, exited := errors.AsType[interp.ExitStatus](err); err != nil && !exited {
			return nil, err
		}
	}
	return tidy(strings.Split(s.printed.String(), "\n")), nil
}
