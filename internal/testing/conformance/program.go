// Package conformance compares pacesim with Pacemaker's crm_simulate. Its tests
// are the evidence for docs/compatibility.md, which says how to run them.
package conformance

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/cli"
)

// Program runs a command line of crm_simulate's, and returns its standard output
// and exit status. An error means that it could not be run at all.
type Program func(args ...string) (stdout string, status int, err error)

// Pacesim is the [Program] under test. It runs in this process.
func Pacesim(args ...string) (string, int, error) {
	var stdout, stderr strings.Builder
	status := cli.Main(append([]string{"crm_simulate"}, args...), strings.NewReader(""), &stdout, &stderr)
	return stdout.String(), status, nil
}

// patience is how long an external program may run before it is killed.
const patience = time.Minute

// External returns the [Program] that a command's words start. Its status is
// negative if a signal ends it.
func External(command []string) Program {
	return func(args ...string) (string, int, error) {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.Args = append(cmd.Args, args...)
		cmd.Env = append(os.Environ(), "LC_ALL=C", "TZ=UTC")
		stdout, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return string(stdout), exit.ExitCode(), nil
		}
		return string(stdout), 0, err
	}
}
