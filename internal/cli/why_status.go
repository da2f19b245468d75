package cli

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/text/jsondoc"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/load"
)

// tellStatus answers from a status alone, which shows what is amiss and seldom why.
func (q *asker) tellStatus(cmd *cobra.Command, bare *load.StatusOnlyError, names []string) error {
	name := ""
	if len(names) > 0 {
		name = names[0]
	}
	shown := bare.Shows(name)
	if q.json {
		return jsondoc.Write(cmd.OutOrStdout(), struct {
			jsondoc.Header
			Shown []string `json:"shown"`
			Needs []string `json:"needs"`
		}{jsondoc.Current(), shown, bare.Needs()})
	}
	w := bufio.NewWriter(cmd.OutOrStdout())
	fmt.Fprintln(w, "This is a status without a configuration. By itself, it shows:")
	for _, sentence := range shown {
		fmt.Fprintf(w, "  %s.\n", term.Safe(sentence))
	}
	var commands []string
	for _, command := range bare.Needs() {
		commands = append(commands, `"`+command+`"`)
	}
	fmt.Fprintf(w, "\nTo find the cause, add the output of %s.\n", prose.Or(commands))
	return w.Flush()
}
