// Package api_test holds every release to the promises of those before it, and
// the packages to their layers.
//
// The listings here have the Go names that the manual and the examples show, with
// their types and JSON keys, and the commands with their flags. A line of a
// released listing may not change or go. What is not listed is free to change.
// To list what the manual, an example or the command has come to show:
//
//	go test ./api -update
package api_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/pacesim/pacesim/internal/cli"
)

const module = "github.com/pacesim/pacesim"

var update = flag.Bool("update", false, "add what users are now shown to the listings")

// hold fails for each line of a listing that is no longer present. With -update it
// adds the lines that are shown.
func hold(t *testing.T, path string, present, shown []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(promised, present) {
		t.Errorf("gone or changed: %s", line)
	}
	added := without(shown, promised)
	if len(added) == 0 {
		return
	}
	if !*update {
		t.Logf("shown, but not yet promised; -update lists them:\n%s", strings.Join(added, "\n"))
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(promised, added...))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func load(t *testing.T, config packages.Config, patterns ...string) []*packages.Package {
	t.Helper()
	config.Mode |= packages.NeedName
	loaded, err := packages.Load(&config, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %v: %v", patterns, err)
	}
	return loaded
}

func TestLibrary(t *testing.T) {
	library := exportedNames(t)
	var present []string
	for _, e := range library {
		present = append(present, e.line)
		if strings.Contains(e.line, "internal/") {
			t.Errorf("users cannot name an internal type: %s", e.line)
		}
	}
	// Reading the examples means compiling them, so it waits until it is asked for.
	var shown []string
	if *update || testing.Verbose() {
		shown = shownOf(library, readManual(t), usedByExamples(t))
	}
	hold(t, "library.txt", present, shown)
}

func TestCommands(t *testing.T) {
	var lines []string
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		lines = append(lines, cmd.CommandPath())
		add := func(f *pflag.Flag) {
			line := fmt.Sprintf("%s --%s", cmd.CommandPath(), f.Name)
			if f.NoOptDefVal == "" {
				line += "=VALUE"
			}
			lines = append(lines, line)
			if f.Shorthand != "" {
				lines = append(lines, line+" is -"+f.Shorthand)
			}
		}
		cmd.LocalFlags().VisitAll(add)
		cmd.InheritedFlags().VisitAll(add)
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list(cli.Command())
	hold(t, "commands.txt", lines, lines)
}
