package cli

import "github.com/spf13/cobra"

func lintCommand() *cobra.Command { return &cobra.Command{Use: "lint", Hidden: true} }
