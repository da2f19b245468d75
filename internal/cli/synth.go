package cli

import "github.com/spf13/cobra"

func synthCommand() *cobra.Command { return &cobra.Command{Use: "synth", Hidden: true} }
