package cli

import "github.com/spf13/cobra"

// commands lists the subcommands in the order that help shows them.
func commands() []*cobra.Command {
	return []*cobra.Command{
		simulateCommand(),
		whyCommand(),
		lintCommand(),
		sweepCommand(),
		diffCommand(),
		historyCommand(),
		testCommand(),
		rolloutCommand(),
		reportCommand(),
		graphCommand(),
		convertCommand(),
		synthCommand(),
		versionCommand(),
	}
}
