package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/base/release"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the version",
		Long: `Show the version of pacesim, and the Go release and system it was built for.
A build from an untagged commit has the commit's time and hash in its version.`,
		Example: "  pacesim version",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return printVersion(cmd) },
	}
}

func printVersion(cmd *cobra.Command) error {
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "pacesim %s %s %s/%s\n", release.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
