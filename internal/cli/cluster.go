package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// clusterFlags open a cluster in any format, and say what its file does not.
type clusterFlags struct {
	opener
	opening whatif.Options
	start   bool
	// quiet keeps the notes about starting off standard error.
	quiet bool
	// typed are these flags as they were given, for answers that say how to reproduce them.
	typed []string
}

// register adds to cmd the flags of [opener], and those for [whatif.Options].
func (f *clusterFlags) register(cmd *cobra.Command) {
	f.registerStart(cmd)
	flags := cmd.Flags()
	flags.Func("fence-time", "let a fence device take `DURATION`", func(text string) (err error) {
		f.opening.FenceTime, err = flagtext.Duration(text)
		// To the library, no time at all means that none is known.
		f.opening.FenceTime = max(f.opening.FenceTime, 1)
		return err
	})
	flags.Func("op-time", "let an operation take a time, as in `RESOURCE:ACTION=DURATION`", f.addOperationTime)
	registerVotes(flags, &f.opening.Voting)
	for _, name := range clusterFlagNames {
		if flag := flags.Lookup(name); flag != nil {
			flag.Value = recorded{flag.Value, name, &f.typed}
			inGroup(flag, clusterGroup)
		}
	}
}

// clusterFlagNames are the flags of [clusterFlags.register].
var clusterFlagNames = []string{
	"from", "status", "corosync", "set", "start", "promotion-score", "primary", "fence-time", "op-time", "extra-votes", "two-node",
}

// registerStart adds only the flags that bear on the state of a started cluster.
func (f *clusterFlags) registerStart(cmd *cobra.Command) {
	f.opener.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.start, "start", false, "start the cluster afresh, whatever its status says")
	flags.Func("promotion-score", "give a promotable resource a score, as in `RESOURCE@NODE=N`", f.addScore)
	flags.Func("primary", "start the cluster with the primary's data of `RESOURCE@NODE`", f.addPrimary)
}

// recorded is a flag's value that also keeps the words that set it.
type recorded struct {
	pflag.Value
	name  string
	words *[]string
}

func (r recorded) Set(text string) error {
	*r.words = append(*r.words, "--"+r.name+"="+text)
	return r.Value.Set(text)
}

func (f *clusterFlags) addScore(text string) error {
	target, number, _ := strings.Cut(text, "=")
	resource, node, _ := strings.Cut(target, "@")
	score, ok := value.Score(number)
	if resource == "" || node == "" || number == "" || !ok {
		return errors.New("the form is RESOURCE@NODE=N, as in db@node1=100")
	}
	f.opening.Scores = append(f.opening.Scores, whatif.PromotionScore{Resource: resource, Node: node, Score: score})
	return nil
}

func (f *clusterFlags) addPrimary(text string) error {
	resource, node, _ := strings.Cut(text, "@")
	if resource == "" || node == "" {
		return errors.New("the form is RESOURCE@NODE, as in db@node1")
	}
	f.opening.Primaries = append(f.opening.Primaries, model.Primary{Resource: resource, Node: node})
	return nil
}

func (f *clusterFlags) addOperationTime(text string) error {
	operation, length, _ := strings.Cut(text, "=")
	resource, action, _ := strings.Cut(operation, ":")
	duration, err := flagtext.Duration(length)
	if resource == "" || action == "" || err != nil {
		return errors.New("the form is RESOURCE:ACTION=DURATION, as in db:start=40s")
	}
	f.opening.OperationTimes = append(f.opening.OperationTimes, whatif.OperationTime{Resource: resource, Action: model.Action(action), Duration: duration})
	return nil
}

// starts reports whether pacesim brings the cluster up itself before a single transition.
// Like crm_simulate, it takes a CIB as it is.
func (f *clusterFlags) starts(cluster *model.Cluster, format load.Format, events *eventFlags) bool {
	return f.start || format != load.XML && !whatif.HasState(cluster) && !events.has(model.NodeUp{})
}

// live opens a cluster that has been read.
func (f *clusterFlags) live(cmd *cobra.Command, cluster *model.Cluster, opts ...pengine.Option) (*whatif.Live, error) {
	options := f.opening
	if f.start {
		options.Start = whatif.StartAfresh
	}
	opened, err := whatif.Open(cmd.Context(), withStatus(cluster), options, opts...)
	if err != nil {
		return nil, err
	}
	if started := opened.Startup(); started != nil {
		f.note(cmd, startNotes(started, whatif.HasState(cluster))...)
	}
	return opened, nil
}

// withStatus gives a cluster an empty status in place of none, which to the engine
// would mean that all nodes are online.
func withStatus(cluster *model.Cluster) *model.Cluster {
	if cluster.Status == nil {
		cluster = new(*cluster)
		cluster.Status = &model.Status{}
	}
	return cluster
}

func (f *clusterFlags) note(cmd *cobra.Command, notes ...string) {
	for _, note := range notes {
		if !f.quiet {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", cmd.Root().Name(), term.Safe(note))
		}
	}
}

// startNotes says that a cluster was started, and what kept it from running.
func startNotes(started *whatif.Startup, hadState bool) []string {
	if len(started.After.Nodes) == 0 {
		return []string{"the configuration names no nodes, so nothing can run; add them, or bring some up with --node-up"}
	}
	const how = "started the cluster first: all nodes online, with quorum, run until settled"
	notes := []string{"no status in the file, so " + how}
	if hadState {
		notes[0] = "set the file's status aside and " + how
	}
	if len(started.Assumed) > 0 {
		notes = append(notes, "assuming a promotion score of 1 for "+prose.Some(started.Assumed, 4)+" wherever --promotion-score gives none")
	}
	lacksFencing := func(w model.Warning) bool { return w.Kind == model.Unsafe && w.Element == "stonith-enabled" }
	switch {
	case slices.ContainsFunc(started.Warnings, lacksFencing):
		notes = append(notes, "fencing is on but there is no fence device, so Pacemaker would start nothing; to go on without, add --set stonith-enabled=false")
	case started.After.Maintenance:
		notes = append(notes, "maintenance-mode is on, so Pacemaker would start nothing; to go on, add --set maintenance-mode=false")
	case !started.Settled:
		notes = append(notes, "after starting, "+started.Unrest.String())
	}
	return notes
}
