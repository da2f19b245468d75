// Gendocs writes the man pages and shell completions that the packages install.
// It is a program of its own so that pacesim links no Markdown converter.
//
//	go run ./internal/testing/cmd/gendocs DIR
//
// The pages are dated by SOURCE_DATE_EPOCH, if that is set.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: gendocs DIR")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Command()
	root.DisableAutoGenTag = true
	const withDescriptions = true
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "pacesim.bash"), withDescriptions),
		root.GenZshCompletionFile(filepath.Join(completions, "pacesim.zsh")),
		root.GenFishCompletionFile(filepath.Join(completions, "pacesim.fish"), withDescriptions),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "pacesim.ps1")),
		writeManPages(root, man),
	)
}

// writeManPages writes a compressed page for cmd, and for each command under it.
func writeManPages(cmd *cobra.Command, dir string) error {
	toMarkdown(cmd)
	var page bytes.Buffer
	zipper := gzip.NewWriter(&page)
	header := &doc.GenManHeader{Section: "1", Source: "pacesim", Manual: "pacesim manual"}
	if err := errors.Join(doc.GenMan(cmd, header, zipper), zipper.Close()); err != nil {
		return err
	}
	name := strings.ReplaceAll(cmd.CommandPath(), " ", "-") + ".1.gz"
	if err := os.WriteFile(filepath.Join(dir, name), page.Bytes(), 0o644); err != nil {
		return err
	}
	for _, sub := range cmd.Commands() {
		if !sub.IsAvailableCommand() {
			continue
		}
		if err := writeManPages(sub, dir); err != nil {
			return err
		}
	}
	return nil
}

var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`).Replace

// toMarkdown rewrites a command's help, which is plain text, for a generator
// that takes it for Markdown. Indented paragraphs keep their layout.
func toMarkdown(cmd *cobra.Command) {
	cmd.Use = strings.TrimPrefix(cmd.UseLine(), strings.TrimSuffix(cmd.CommandPath(), cmd.Name()))
	paragraphs := strings.Split(cmd.Long, "\n\n")
	for i, text := range paragraphs {
		if strings.Contains("\n"+text, "\n  ") {
			paragraphs[i] = "```\n" + text + "\n```"
		} else {
			paragraphs[i] = escapeMarkdown(text)
		}
	}
	// The generator's own list has "--node-up=[]" for "--node-up NODE", so it is
	// left nothing to list.
	paragraphs = append(paragraphs, "# OPTIONS")
	cmd.InitDefaultHelpFlag()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			paragraphs, flag.Hidden = append(paragraphs, definition(flag)), true
		}
	})
	cmd.Long = strings.Join(paragraphs, "\n\n")
}

func definition(flag *pflag.Flag) string {
	term := "**--" + flag.Name + "**"
	if flag.Shorthand != "" {
		term = "**-" + flag.Shorthand + "**, " + term
	}
	placeholder, usage := pflag.UnquoteUsage(flag)
	if flag.NoOptDefVal == "" {
		term += " " + escapeMarkdown(placeholder)
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return term + "\n: " + escapeMarkdown(usage)
}
