// Package assemble makes one cluster of the parts of a post.
//
// The form that defines the most resources is the basis of the configuration, and the
// other forms add to it. Commands that were typed later are applied to the result,
// which then gets the last status that is shown.
package assemble

import (
	"errors"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
)

// NoConfigurationError says that a text defines no resources.
type NoConfigurationError struct {
	// Report is the status that the text has instead, or nil.
	Report *status.Report
	// Has says in words what the text does have, if anything.
	Has string
}

func (e *NoConfigurationError) Error() string {
	if e.Has == "" {
		return "it defines no resources"
	}
	return "it defines no resources, and has only " + e.Has
}

// assembly is one run of [Cluster].
type assembly struct {
	*post.Post
	cluster *model.Cluster
	whole   rebuild.Whole
	// state is what the last status shows.
	state state
	// corosync is what a corosync.conf says, or nil.
	corosync *model.Corosync
	// now is when the commands are given.
	now time.Time
	// configuredAt is the last line of the basis of the configuration.
	configuredAt int
	// shows holds the sections that the basis shows, if that is a listing.
	shows *listing.Section

	source *Source
	// notes takes what no reader has a source for.
	notes *pasted.Source
	used  map[*post.Part]bool
}

func newAssembly(p *post.Post) *assembly {
	a := &assembly{Post: p, notes: &pasted.Source{File: p.Name}, used: map[*post.Part]bool{}}
	a.source = &Source{layers: []model.Source{a.notes}}
	return a
}

// Cluster returns the cluster that a post tells of. If shown is not nil, the status is
// taken from there instead. Commands are given now, unless that status has a time. Any
// error is a [*model.ReadError].
func Cluster(p, shown *post.Post, now time.Time) (*model.Cluster, error) {
	a := newAssembly(p)
	var err error
	if a.state, err = stateIn(p, shown); err != nil {
		return nil, err
	}
	a.now = a.state.timeOr(now)
	a.readCorosync()
	if err := a.configure(); err != nil {
		return nil, err
	}
	a.assumeConstrained()
	a.assumeNodes()
	if err := a.operate(); err != nil {
		return nil, err
	}
	a.giveCorosync()
	a.whole.Current = a.whole.Resources && (shown != nil || a.state.last() < a.configuredAt)
	if err := a.giveStatus(); err != nil {
		return nil, err
	}
	a.giveVotes(shown)
	a.assumeFencingFails()
	a.assumeRest()
	a.source.isExcerpt = a.isExcerpt()
	a.account()
	return a.result(), nil
}

// WithStatus returns a copy of a cluster with the status in a post. Any error is a
// [*model.ReadError].
func WithStatus(cluster *model.Cluster, whole rebuild.Whole, shown *post.Post) (*model.Cluster, error) {
	a := newAssembly(&post.Post{Name: cluster.Source.Locate("").File})
	a.whole = whole
	a.take(cluster)
	var err error
	if a.state, err = stateIn(a.Post, shown); err != nil {
		return nil, err
	}
	if err := a.giveStatus(); err != nil {
		return nil, err
	}
	a.giveVotes(shown)
	a.account()
	return a.result(), nil
}

// take makes a cluster the basis.
func (a *assembly) take(cluster *model.Cluster) {
	a.cluster, a.source.basis = new(*cluster), cluster.Source
}

func (a *assembly) result() *model.Cluster {
	cluster := *a.cluster
	cluster.Source = a.source
	a.source.noteMended(&cluster)
	return &cluster
}

func (a *assembly) use(parts ...*post.Part) {
	for _, part := range parts {
		a.used[part] = true
	}
}

// leaveOut warns that a part is not used, because of an error.
func (a *assembly) leaveOut(part *post.Part, err error) {
	at := model.Position{File: a.Name, Line: part.First}
	if located, ok := errors.AsType[*model.ReadError](err); ok {
		at.Line, err = max(located.Line, part.First), located.Err
	}
	a.notes.Warn(model.Warning{Kind: model.Ignored, Position: at, Message: "the " + string(part.Kind) + " is left out: " + err.Error()})
}

// layOut returns a text that has each part on its own lines, and nothing else.
func layOut(parts []*post.Part) string {
	var text strings.Builder
	line := 1
	for i, part := range parts {
		// A part may have grown by being mended.
		gap := max(part.First-line, min(i, 1))
		text.WriteString(strings.Repeat("\n", gap) + part.Text)
		line += gap + strings.Count(part.Text, "\n")
	}
	return text.String()
}
