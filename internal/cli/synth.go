package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/base/wholefile"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/synth"
	"github.com/pacesim/pacesim/whatif"
)

func synthCommand() *cobra.Command {
	var (
		spec     synth.Spec
		asJSON   bool
		output   string
		settings []model.Attr
	)
	cmd := &cobra.Command{
		Use:   "synth SHAPE NODES RESOURCES",
		Short: "Make a synthetic cluster of any size",
		Long: `Synth writes a made-up cluster as CIB XML, for benchmarks and tests. The same
arguments always give the same cluster. It is settled, and has a probe result
for every resource on every node, unless you ask for a cold one.

Shapes:
  vms      virtual machines, balanced by size, on a cloned storage group
  stacks   promotable databases, each followed by a group of four
  chains   runs of twenty ordered and colocated primitives
  remotes  services on NODES remote nodes, connected to three cluster nodes`,
		Example: `  pacesim synth stacks 32 1000 -o big.xml
  pacesim synth vms 4 20 --cold | pacesim simulate - -S`,
		ValidArgs: []string{string(synth.VMs), string(synth.Stacks), string(synth.Chains), string(synth.Remotes)},
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) != 3 {
				return errors.New("synth takes a shape, a number of nodes and a number of resources, as in: synth stacks 32 1000")
			}
			spec.Shape = synth.Shape(strings.ToLower(args[0]))
			if spec.Nodes, err = strconv.Atoi(args[1]); err != nil {
				return fmt.Errorf("%q is not a number of nodes", args[1])
			}
			if spec.Resources, err = strconv.Atoi(args[2]); err != nil {
				return fmt.Errorf("%q is not a number of resources", args[2])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			cluster, err := synth.Cluster(spec)
			if err != nil {
				return err
			}
			format := load.XML
			if asJSON {
				format = load.JSON
			}
			// It is made up, and so has no password to keep.
			return fileKind{mode: wholefile.Public, isCluster: true}.save(cmd, output, func(w io.Writer) error {
				cluster, err := whatif.WithOptions(cluster, settings...)
				if err == nil {
					_, err = convert(w, cluster, format)
				}
				return err
			})
		},
	}
	flags := cmd.Flags()
	flags.Uint64Var(&spec.Seed, "seed", 0, "choose places and sizes by the number `N`")
	flags.BoolVar(&spec.Cold, "cold", false, "leave out all history, so that everything must be probed and started")
	flags.BoolVar(&asJSON, "json", false, "write the cluster as JSON")
	flags.StringVarP(&output, "output", "o", "-", "write to `FILE`")
	registerSet(cmd, &settings)
	return cmd
}
