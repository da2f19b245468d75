package cli

import "github.com/spf13/cobra"

// commands returns the subcommand that has a name or, if none has, all of them.
// A run that names its command need not pay for the flags of the others.
func commands(name string) (all []*cobra.Command) {
	makers := map[string]func() *cobra.Command{
		"simulate": simulateCommand,
		"why":      whyCommand,
		"lint":     lintCommand,
		"sweep":    sweepCommand,
		"capacity": capacityCommand,
		"diff":     diffCommand,
		"history":  historyCommand,
		"test":     testCommand,
		"rollout":  rolloutCommand,
		"report":   reportCommand,
		"graph":    graphCommand,
		"convert":  convertCommand,
		"synth":    synthCommand,
		"version":  versionCommand,
	}
	if only := makers[name]; only != nil {
		return []*cobra.Command{only()}
	}
	for _, command := range makers { // Cobra sorts them.
		all = append(all, command())
	}
	return all
}
