package assemble

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
)

// state is what a post shows of the running cluster.
type state struct {
	from *post.Post
	// isApart says that the post is not the one with the configuration.
	isApart bool
	// report is nil if there is no status. It was put together from parts.
	report *status.Report
	parts  []*post.Part
	hana   *post.Part
}

// stateIn returns the last state in shown or, if that is nil, in p.
func stateIn(p, shown *post.Post) (state, error) {
	s := state{from: p}
	if shown != nil {
		s.from, s.isApart = shown, true
	}
	s.report, s.parts = lastStatus(statusesIn(s.from))
	if tables := s.from.Of(post.Hana); len(tables) > 0 {
		s.hana = tables[len(tables)-1]
	}
	if s.isApart && s.report == nil && s.hana == nil {
		return s, &model.ReadError{Position: model.Position{File: shown.Name}, Err: errors.New(
			`not a status: it shows no nodes or resources as "pcs status", "crm status", crm_mon or SAPHanaSR-showAttr do`)}
	}
	return s, nil
}

// statusesIn returns the statuses of a post, without those of the earlier mails that a
// reply with a whole status quotes below it.
func statusesIn(p *post.Post) []*post.Part {
	parts := slices.Clone(p.Parts)
	for i := len(parts) - 1; i > 0; i-- {
		// Fail counts that were asked for just before a status belong to it.
		counts, next := parts[i-1].Report, parts[i].Report
		if counts != nil && next != nil && len(counts.Counts) > 0 && len(counts.Nodes)+len(counts.Resources) == 0 && next.IsWhole() && !next.Has(status.FailCounts) {
			parts[i-1], parts[i] = parts[i], parts[i-1]
		}
	}
	least := math.MaxInt
	return slices.DeleteFunc(parts, func(part *post.Part) bool {
		if part.Kind != post.Status {
			return true
		}
		depth := strings.Count(p.Lines[part.First-1].Prefix, ">")
		if part.Report.IsWhole() {
			least = min(least, depth)
		}
		return depth > least
	})
}

// lastStatus returns the last whole status, brought up to date by the excerpts that
// follow it, and the parts that went into it.
func lastStatus(parts []*post.Part) (*status.Report, []*post.Part) {
	// Each excerpt costs as much as the whole, and nobody posts this many.
	const mostExcerpts = 50
	if len(parts) == 0 {
		return nil, nil
	}
	first := len(parts) - 1
	for first > 0 && !parts[first].Report.IsWhole() && len(parts)-first < mostExcerpts {
		first--
	}
	report := parts[first].Report
	for _, excerpt := range parts[first+1:] {
		report = report.Update(excerpt.Report)
	}
	report.RanBefore = slices.ContainsFunc(parts, func(part *post.Part) bool { return part.Report.ShowsRunning() })
	return report, parts[first:]
}

// last returns the line of the last status among the configuration, or zero.
func (s state) last() int {
	if s.isApart || s.report == nil {
		return 0
	}
	return s.parts[len(s.parts)-1].First
}

// ForStatus returns a text in crm or pcs syntax with the nodes of the last status in a
// post, unless it names its own, and the time of that status, unless it shows none.
func ForStatus(text string, now time.Time, shown *post.Post) (string, time.Time) {
	s, _ := stateIn(shown, nil) // which only a second post can make fail
	return withNodes(text, s.nodeNames()), s.timeOr(now)
}

func (s state) timeOr(now time.Time) time.Time {
	if s.report == nil || s.report.Updated.IsZero() {
		return now
	}
	return s.report.InUTC(s.report.Updated)
}

func (s state) nodeNames() (names []string) {
	if s.report != nil {
		for _, node := range s.report.NamedNodes() {
			if !node.Remote {
				names = append(names, node.Name)
			}
		}
	} else if s.hana != nil {
		for _, cell := range s.hana.Hana.Cells {
			names = append(names, cell.Node)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hints returns what the status shows of the configuration, and a listing does not.
func (s state) hints() listing.Hints {
	hints := listing.Hints{Order: map[string]int{}, Group: map[string]string{}, NodeID: map[string]string{}}
	if s.report == nil {
		return hints
	}
	for _, node := range s.report.Nodes {
		hints.NodeID[node.Name] = node.ID
	}
	for i, top := range s.report.Resources {
		if !s.report.ByNode {
			hints.Order[top.ID] = i + 1
		}
		if top.Kind == status.Primitive && !s.report.ByNode {
			hints.Group[top.ID] = ""
		}
		for _, member := range top.Members {
			if top.Kind == status.Group && !top.Guessed {
				hints.Group[member.ID] = top.ID
			}
		}
	}
	return hints
}

// giveStatus replaces the cluster's status with the one that is shown, if any.
func (a *assembly) giveStatus() (err error) {
	notes := &pasted.Source{File: a.state.from.Name}
	a.source.layers = append(a.source.layers, notes)
	var hana *status.Hana
	if a.state.hana != nil {
		hana = a.state.hana.Hana
		a.use(a.state.hana)
	}
	// A CIB knows more than any text, so its own status stands unless it is out of date.
	hasOwn := a.cluster.Status != nil && len(a.cluster.Status.Nodes) > 0
	isLater := func(p *post.Part) bool { return a.configuredAt < p.First && p.First < a.state.last() }
	switch {
	case a.state.report != nil && (!hasOwn || a.state.isApart || slices.ContainsFunc(a.Of(post.Command, post.Status), isLater)):
		a.use(a.state.parts...)
		a.addLoggedFencings()
		a.addMirrors()
		a.assumeNoSplit()
		a.cluster, err = rebuild.Cluster(a.cluster, a.state.report, hana, a.whole, notes)
	case hana != nil:
		a.cluster, err = rebuild.WithHana(a.cluster, hana, notes)
	}
	return err
}

// addMirrors adds to the status the last that DRBD says of each resource, unless the status
// has the agent's scores, which say the same.
func (a *assembly) addMirrors() {
	report, seen := a.state.report, map[string]bool{}
	if report.Has(status.Attributes) {
		return
	}
	for _, part := range slices.Backward(a.state.from.Of(post.Mirror)) {
		if !seen[part.Mirror.Name] {
			seen[part.Mirror.Name], report.Mirrors = true, append(report.Mirrors, part.Mirror)
			a.use(part)
		}
	}
}

// assumeNoSplit says so if the last status and an earlier one could be the two sides of a split.
func (a *assembly) assumeNoSplit() {
	last := a.state.report
	isOnline := map[string]bool{}
	for _, node := range last.Nodes {
		isOnline[node.Name] = node.Online
	}
	for _, part := range slices.Backward(a.state.from.Of(post.Status)) {
		other := part.Report
		isShared := func(n status.Node) bool { return n.Online && isOnline[n.Name] }
		if !other.IsWhole() || !last.IsWhole() || slices.ContainsFunc(other.Nodes, isShared) || !other.ShowsRunning() || !last.ShowsRunning() {
			continue
		}
		a.assume(model.AssumedHistory, nil, "the status on line %d is over (it has no online node in common with the last; "+
			"if both hold, the cluster is split, and what each shows running runs at once)", part.First)
		return
	}
}
