// Package cli is the pacesim command: flags in, calls to the public packages,
// text out.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// exitError ends the program with a status. Its message, if any, is printed.
type exitError struct {
	status int
	err    error
}

func (e *exitError) Error() string {
	if e.err == nil {
		return ""
	}
	return e.err.Error()
}

func (e *exitError) Unwrap() error { return e.err }

const (
	// cannotRun is the exit status of an error that has none of its own.
	cannotRun = 2
	// interrupted is the status that shells give to a program ended by Ctrl-C.
	interrupted = 130
)

// exitStatus returns the status with which err ends the program.
func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		return interrupted
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.status
	}
	return cannotRun
}

// Main runs the command line args, which start with the program's name, and
// returns the exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait

	root := rootCommand(args)
	root.SilenceErrors, root.SilenceUsage = true, true
	groupFlagsInHelp(root)
	root.SetArgs(args[1:])
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if completing(args[1:]) {
		completeNames(root)
	} else {
		honourTZ(root)
	}
	err := untilInterrupted(context.WithValue(ctx, argsKey{}, args), root.ExecuteContext)
	status := exitStatus(err)
	if err != nil && status != interrupted {
		printError(root, err)
	}
	return status
}

// Command returns the tree of commands, from which the man pages are made.
func Command() *cobra.Command { return rootCommand([]string{"pacesim"}) }

func rootCommand(args []string) *cobra.Command {
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "crm_simulate" {
		root := simulateCommand()
		root.Use = strings.Replace(root.Use, root.Name(), "crm_simulate", 1)
		root.CompletionOptions.DisableDefaultCmd = true
		return root
	}
	var showVersion bool
	root := &cobra.Command{
		Use:   "pacesim",
		Short: "Tell what a Pacemaker cluster will do, and why",
		Long: `pacesim tells what a Pacemaker cluster will do, and why. It makes the same
decisions as Pacemaker 3.0, with the cluster's quorum, fencing and agents, from a
file, and never changes a running cluster.

Start from whatever you have: the output of "cibadmin --query", "pcs config" or
"crm configure show", a status, a mail with those in it, or a support bundle.`,
		Example: `  pacesim why cluster.xml                                 # what is amiss, and why?
  pacesim simulate cluster.xml --settle --node-fail node1 # what if node1 is lost?
  pacesim sweep cluster.xml                               # which failure loses a service?
  pacesim help sweep`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !showVersion {
				return cmd.Help()
			}
			return printVersion(cmd)
		},
	}
	// Cobra's own version flag would have every run look the version up.
	root.Flags().BoolVar(&showVersion, "version", false, "show the version")
	named := ""
	if len(args) > 1 {
		named = args[1]
	}
	root.AddCommand(commands(named)...)
	return root
}

type argsKey struct{}

// commandLine returns the words with which the program was started.
func commandLine(cmd *cobra.Command) []string {
	args, _ := cmd.Context().Value(argsKey{}).([]string)
	return args
}
