package conformance

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC // as for the reference, and for the corpus's results
	m.Run()
}

// referenceProgram returns Pacemaker's crm_simulate, or skips the test.
func referenceProgram(t *testing.T) Program {
	t.Helper()
	command := strings.Fields(os.Getenv("PACESIM_REFERENCE"))
	if len(command) == 0 {
		t.Skip("PACESIM_REFERENCE does not name Pacemaker 3.0's crm_simulate")
	}
	return External(command)
}

// run returns what a program prints, which must succeed.
func run(t testing.TB, program Program, args ...string) string {
	t.Helper()
	stdout, status, err := program(args...)
	if err != nil || status != 0 {
		t.Fatalf("%q: exit status %d, error %v", args, status, err)
	}
	return stdout
}

// contents returns the text of a file, or "" if there is none.
func contents(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return string(text)
}

// expect fails the test unless two outputs have the same normal form.
func expect(t *testing.T, level string, normal func(string) []string, want, got string) {
	t.Helper()
	if diff := Diff(normal(want), normal(got)); diff != "" {
		t.Errorf("%s differs (-Pacemaker +pacesim):\n%s", level, diff)
	}
}
