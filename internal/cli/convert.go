package cli

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/pacesim/pacesim/pengine"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

func convertCommand() *cobra.Command {
	var (
		in     clusterFlags
		to     load.Format
		output string
	)
	cmd := &cobra.Command{
		Use:   "convert FILE --to FORMAT",
		Short: "Write a cluster in another format",
		Long: `Convert reads a cluster as CIB XML, JSON, crm shell syntax or pcs commands, and
writes it as XML for Pacemaker 3.0, crm shell syntax or JSON. FILE may be
compressed, and "-" is standard input. Whatever the new format cannot hold is
reported on standard error. No status is added, except by --start.`,
		Example: `  pacesim convert setup.sh --to xml -o cluster.xml
  pacesim convert pe-input-42.bz2 --to crm
  pacesim convert web.crm --start --to xml -o running.xml`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New(`convert takes one file, or "-" for standard input`)
			case to == "":
				return errors.New("say which format to write: --to xml, --to crm or --to json")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			var opts []load.Option
			if !in.start {
				opts = append(opts, load.AsWritten())
			}
			cluster, err := in.read(cmd, args[0], opts...)
			if err != nil {
				return err
			}
			if in.start || len(in.opening.Scores)+len(in.opening.Primaries) > 0 {
				if !in.start && !whatif.HasState(cluster) {
					return errors.New("promotion scores are part of the status: add --start")
				}
				clock, _ := new(eventFlags).clock(cluster, time.Now())
				opened, err := in.live(cmd, cluster, pengine.WithTime(clock))
				if err != nil {
					return err
				}
				cluster = opened.Cluster()
			}
			printWarnings(cmd, cluster.Source.Warnings(), true)
			return clusterFile.save(cmd, output, func(w io.Writer) error {
				lost, err := convert(w, cluster, to)
				printWarnings(cmd, lost, true)
				return err
			})
		},
	}
	in.registerStart(cmd)
	formatFlag(cmd, &to, "to", "write the cluster as `FORMAT`", load.XML, load.CRM, load.JSON)
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write to `FILE`")
	return cmd
}

// convert writes the cluster, and returns a warning for each thing left out.
func convert(w io.Writer, cluster *model.Cluster, to load.Format) ([]model.Warning, error) {
	switch to {
	case load.XML:
		return nil, cib.Write(w, cluster)
	case load.CRM:
		return crmsh.Write(w, cluster)
	}
	var lost []model.Warning
	for _, name := range cibxml.BeyondModel(cluster) {
		lost = append(lost, model.Warning{Kind: model.Ignored, Message: "the " + name + " are left out; they have no effect on scheduling"})
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return lost, out.Encode(cluster)
}
