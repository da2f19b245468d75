package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/text/term"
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
// that is shown as NODE, RESOURCE or TICKET.
func completeNames(root *cobra.Command) {
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if slices.Contains(clusterFileFlags, flag.Name) {
				flag.Value = new(keptValue)
			}
			if complete := completerFor(placeholderOf(flag)); complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // a flag that has its own keeps it
			}
		})
		if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil && !cmd.HasSubCommands() {
			cmd.ValidArgsFunction = completeArgument
		}
	}
}

// placeholderOf spells out the placeholders that the help keeps short.
func placeholderOf(flag *pflag.Flag) string {
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case placeholder == "SPEC":
		return "PRIMITIVE_OPERATION_INTERVAL@NODE=CODE"
	case strings.HasSuffix(flag.Name, "maintenance"):
		return "RESOURCE|NODE"
	case placeholder == "HOST:TASK":
		return "NODE[:TASK]"
	default:
		return placeholder
	}
}

func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	placeholders := strings.Fields(cmd.Use)[1:]
	if len(placeholders) == 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	last := len(placeholders) - 1
	if len(args) <= last || strings.Contains(placeholders[last], "...") {
		if complete := completerFor(strings.Trim(placeholders[min(len(args), last)], "[].")); complete != nil {
			return complete(cmd, args, typed)
		}
	}
	return nil, cobra.ShellCompDirectiveDefault
}

// namesFor returns what a word of a placeholder, such as "RESOURCE|NODE", stands for.
func namesFor(word string) (lists []nameList) {
	for choice := range strings.SplitSeq(word, "|") {
		switch choice {
		case "NODE":
			lists = append(lists, completionNodes)
		case "RESOURCE":
			lists = append(lists, completionResources)
		case "PRIMITIVE":
			lists = append(lists, completionPrimitives)
		case "TICKET":
			lists = append(lists, completionTickets)
		}
	}
	return lists
}

// completerFor returns nil unless a placeholder stands for names in a cluster. In
// one with several parts, such as "RESOURCE[@NODE]", it completes the part that
// is being typed, and adds the separator that must follow.
func completerFor(placeholder string) cobra.CompletionFunc {
	isSeparator := func(r rune) bool { return strings.ContainsRune("@=:_[]", r) }
	if !slices.ContainsFunc(strings.FieldsFunc(placeholder, isSeparator), func(word string) bool { return namesFor(word) != nil }) {
		return nil
	}
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		part, done := placeholder, ""
		if before, _, ok := strings.Cut(typed, "@"); ok {
			_, part, _ = strings.Cut(placeholder, "@")
			done = before + "@"
		}
		directive, separator := cobra.ShellCompDirectiveNoFileComp, ""
		if i := strings.IndexFunc(part, isSeparator); i >= 0 {
			part, separator = part[:i], strings.Trim(part[i:i+1], "[]")
			if separator != "" {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
		}
		return offer(typed, done, namesIn(cmd, args, namesFor(part)), separator), directive
	}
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
func namesIn(cmd *cobra.Command, args []string, lists []nameList) []string {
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

func completionTickets(cluster *model.Cluster, _ *pengine.Snapshot) []string {
	return cluster.Tickets()
}
