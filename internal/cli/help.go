package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is a heading in a command's help.
type flagGroup string

// The groups, in their order. Flags are the command's own unless they are put in another.
const (
	ownGroup     flagGroup = "Flags"
	clusterGroup flagGroup = "The cluster, and what its file does not say"
	eventGroup   flagGroup = "Events, each of which can be repeated"
)

const groupKey = "group"

// newGroup returns a set of flags that keeps their order.
func newGroup() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	return flags
}

func inGroup(flag *pflag.Flag, group flagGroup) {
	if flag.Annotations == nil {
		flag.Annotations = map[string][]string{}
	}
	flag.Annotations[groupKey] = []string{string(group)}
}

// addGroup adds some flags to a command's, under a heading.
func addGroup(all, flags *pflag.FlagSet, group flagGroup) {
	flags.VisitAll(func(flag *pflag.Flag) { inGroup(flag, group) })
	all.AddFlagSet(flags)
}

// groupFlagsInHelp has the help of every command list its flags by group.
func groupFlagsInHelp(root *cobra.Command) {
	plain := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		if cmd.HasAvailableSubCommands() {
			return plain(cmd)
		}
		text := "Usage:\n  " + cmd.UseLine() + "\n"
		if cmd.HasExample() {
			text += "\nExamples:\n" + cmd.Example + "\n"
		}
		for _, group := range []flagGroup{ownGroup, clusterGroup, eventGroup} {
			if flags := flagsIn(cmd, group); flags.HasAvailableFlags() {
				text += "\n" + string(group) + ":\n" + flags.FlagUsages()
			}
		}
		_, err := cmd.OutOrStderr().Write([]byte(text))
		return err
	})
}

func flagsIn(cmd *cobra.Command, group flagGroup) *pflag.FlagSet {
	flags := newGroup()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if own := strings.Join(flag.Annotations[groupKey], ""); own == string(group) || own == "" && group == ownGroup {
			flags.AddFlag(flag)
		}
	})
	return flags
}
