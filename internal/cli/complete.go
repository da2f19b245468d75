package cli

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/term"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// completing reports whether a shell is asking for completions. No other run
// pays for setting them up.
func completing(args []string) bool {
	return len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd)
}

// clusterFileFlags name the cluster where the first argument does not.
var clusterFileFlags = []string{"xml-file", "cluster"}

// keptValue stands in for a flag's value, which may not give back what was typed.
type keptValue string

func (v *keptValue) Set(text string) error { *v = keptValue(text); return nil }
func (v *keptValue) String() string        { return string(*v) }
func (*keptValue) Type() string            { return "string" }

// completeNames makes every command offer the names in the cluster that it is
// given. It goes by the placeholders in the help: an argument or a flag's value
// that is shown as NODE, RESOURCE, TICKET or SPEC.
func completeNames(root *cobra.Command) {
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if slices.Contains(clusterFileFlags, flag.Name) {
				flag.Value = new(keptValue)
			}
			placeholder, _ := pflag.UnquoteUsage(flag)
			if complete := completerFor(placeholder); complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // a flag that has its own keeps it
			}
		})
		if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil && !cmd.HasSubCommands() {
			cmd.ValidArgsFunction = completeArgument
		}
	}
}

func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	placeholders := strings.Fields(strings.ReplaceAll(cmd.Use, " | ", "|"))[1:]
	if len(args) < len(placeholders) {
		if complete := completerFor(placeholders[len(args)]); complete != nil {
			return complete(cmd, args, typed)
		}
	}
	return nil, cobra.ShellCompDirectiveDefault
}

// completerFor returns nil unless the placeholder, such as "[RESOURCE|NODE]",
// stands for something in a cluster.
func completerFor(placeholder string) cobra.CompletionFunc {
	if placeholder == "SPEC" {
		return completeSpec
	}
	// In "NODE:NAME=VALUE" a name is only the start of the word.
	head, directive := placeholder, cobra.ShellCompDirectiveNoFileComp
	separator := ""
	if i := strings.IndexAny(placeholder, ":=@"); i >= 0 {
		head, separator = placeholder[:i], placeholder[i:i+1]
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	var lists []nameList
	for _, word := range strings.FieldsFunc(head, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "NODE":
			lists = append(lists, completionNodes)
		case "RESOURCE":
			lists = append(lists, completionResources)
		case "TICKET":
			lists = append(lists, completionTickets)
		}
	}
	if lists == nil {
		return nil
	}
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offer(typed, "", namesIn(cmd, args, lists...), separator), directive
	}
}

// completeSpec helps with both names in "db_monitor_10000@node1=7".
func completeSpec(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	if key, _, ok := strings.Cut(typed, "@"); ok {
		return offer(typed, key+"@", namesIn(cmd, args, completionNodes), "="), directive
	}
	return offer(typed, "", namesIn(cmd, args, completionPrimitives), "_"), directive
}

// offer puts each name between prefix and suffix, and keeps those that go on from
// what is typed.
func offer(typed, prefix string, names []string, suffix string) []string {
	var words []string
	for _, name := range names {
		// A tab or a line break in a name would be taken for part of the protocol.
		if word := prefix + name + suffix; strings.HasPrefix(word, typed) && term.Safe(word) == word && !strings.Contains(word, "\t") {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// nameList returns the names of one kind in a cluster.
type nameList func(*model.Cluster, *pengine.Snapshot) []string

// namesIn reads the cluster that the command line names so far. It never waits
// on a pipe or asks a live cluster, and a file that cannot be read has no names.
func namesIn(cmd *cobra.Command, args []string, lists ...nameList) []string {
	path := clusterPath(cmd, args)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	cluster, _, err := load.File(path, load.Lenient())
	if err != nil {
		return nil
	}
	engine, err := pengine.New(cluster)
	if err != nil {
		return nil
	}
	var names []string
	for _, list := range lists {
		names = append(names, list(cluster, engine.Status())...)
	}
	return names
}

// clusterPath returns the file named by a flag or, failing that, the first argument.
func clusterPath(cmd *cobra.Command, args []string) string {
	for _, name := range clusterFileFlags {
		if flag := cmd.Flag(name); flag != nil && flag.Changed {
			return flag.Value.String()
		}
	}
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

func completionNodes(_ *model.Cluster, status *pengine.Snapshot) (names []string) {
	for _, node := range status.Nodes {
		names = append(names, node.Name)
	}
	return names
}

func completionResources(_ *model.Cluster, status *pengine.Snapshot) (names []string) {
	for resource := range status.All() {
		names = append(names, resource.ConfigID)
	}
	return names
}

func completionPrimitives(_ *model.Cluster, status *pengine.Snapshot) (names []string) {
	for resource := range status.All() {
		if resource.Kind == pengine.Primitive {
			names = append(names, resource.ConfigID)
		}
	}
	return names
}

func completionTickets(cluster *model.Cluster, _ *pengine.Snapshot) (names []string) {
	for _, constraint := range cluster.Constraints {
		if dependency, ok := constraint.(*model.TicketDependency); ok {
			names = append(names, dependency.Ticket)
		}
	}
	if cluster.Status != nil {
		for _, ticket := range cluster.Status.Tickets {
			names = append(names, ticket.ID)
		}
	}
	return names
}
