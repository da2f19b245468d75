package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/live/settle"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// clusterFlags open a cluster in any format, and start it if it has no status.
type clusterFlags struct {
	opener
	scores []whatif.PromotionScore
	start  bool
	// quiet keeps the notes about starting off standard error.
	quiet bool
}

// register adds --from, --set, --start and --promotion-score to cmd.
func (f *clusterFlags) register(cmd *cobra.Command) {
	f.opener.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.start, "start", false, "start the cluster afresh, whatever its status says")
	flags.Func("promotion-score", "give a promotable resource a score, as in `RESOURCE@NODE=N`", f.addScore)
}

func (f *clusterFlags) addScore(text string) error {
	target, number, _ := strings.Cut(text, "=")
	resource, node, _ := strings.Cut(target, "@")
	score, ok := value.Score(number)
	if resource == "" || node == "" || number == "" || !ok {
		return errors.New("the form is RESOURCE@NODE=N, as in db@node1=100")
	}
	f.scores = append(f.scores, whatif.PromotionScore{Resource: resource, Node: node, Score: score})
	return nil
}

// openedCluster is a cluster that is ready for questions.
type openedCluster struct {
	*model.Cluster
	format load.Format
	// started is nil unless the status is one that pacesim made.
	started *whatif.Startup
	// options give the engine the cluster's clock.
	options []pengine.Option
}

// starts reports whether pacesim is to bring the cluster up itself.
func (f *clusterFlags) starts(cluster *model.Cluster, format load.Format, events *eventFlags) bool {
	return f.start || format != load.XML && !whatif.HasState(cluster) && !events.has(model.NodeUp{})
}

// ready starts a cluster that has been read, if it needs that.
func (f *clusterFlags) ready(cmd *cobra.Command, cluster *model.Cluster, format load.Format, events *eventFlags, now time.Time) (*openedCluster, error) {
	clock, _ := events.clock(cluster, now)
	opened := &openedCluster{Cluster: cluster, format: format, options: []pengine.Option{pengine.WithTime(clock)}}
	var err error
	if f.starts(cluster, format, events) {
		if opened.started, err = whatif.Start(cmd.Context(), cluster, f.scores, opened.options...); err != nil {
			return nil, err
		}
		opened.Cluster = opened.started.Cluster
		f.note(cmd, f.startNotes(opened.started, whatif.HasState(cluster))...)
		return opened, nil
	}

	opened.Cluster = withStatus(cluster)
	if !whatif.HasState(cluster) && !events.has(model.NodeUp{}) && len(cluster.Nodes) > 0 {
		f.note(cmd, "the CIB has no node state, so every node counts as offline; --start brings the cluster up")
	}
	if len(f.scores) > 0 {
		scores := make([]settle.Score, len(f.scores))
		for i, score := range f.scores {
			scores[i] = settle.Score(score)
		}
		opened.Cluster, err = settle.WithScores(opened.Cluster, scores, opened.options...)
	}
	return opened, err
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

// startNotes says what starting a cluster assumed, and what kept it from running.
func (f *clusterFlags) startNotes(started *whatif.Startup, hadState bool) []string {
	if len(started.After.Nodes) == 0 {
		return []string{"the configuration names no nodes, so nothing can run; add them, or bring some up with --node-up"}
	}
	const how = "started the cluster first: all nodes online, with quorum, run until settled"
	notes := []string{"no status in the file, so " + how}
	if hadState {
		notes[0] = "set the file's status aside and " + how
	}
	switch {
	case len(started.Assumed) == 0:
	case len(f.scores) > 0:
		notes = append(notes, "assuming a promotion score of 1 for "+prose.Some(started.Assumed, 4)+" wherever none is given")
	default:
		notes = append(notes, "assuming equal promotion scores for "+prose.Some(started.Assumed, 4)+"; set them with --promotion-score RESOURCE@NODE=N")
	}
	lacksFencing := func(w model.Warning) bool { return w.Kind == model.Unsafe && w.Element == "stonith-enabled" }
	switch {
	case slices.ContainsFunc(started.Warnings, lacksFencing):
		notes = append(notes, "fencing is on but there is no fence device, so Pacemaker would start nothing; to go on without, add --set stonith-enabled=false")
	case started.After.Maintenance:
		notes = append(notes, "maintenance-mode is on, so Pacemaker would start nothing; to go on, add --set maintenance-mode=false")
	case !started.Settled:
		notes = append(notes, "the cluster never settles after starting, because of "+prose.Some(started.Restless, 4))
	}
	return notes
}
