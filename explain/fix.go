package explain

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/model"
)

// Fix is a change that was made to a copy of the cluster, and that had the
// wanted effect once the copy had settled.
type Fix struct {
	Edits []Edit `json:"edits"`
	// Effect is the promise, such as "starts vm-web and 11 more".
	Effect string `json:"effect"`
	// These are the configured primitives that end up otherwise than they would
	// without the fix. One of a clone starts or stops if any instance does.
	Starts   []string `json:"starts,omitempty"`
	Stops    []string `json:"stops,omitempty"`
	Moves    []string `json:"moves,omitempty"`
	Promotes []string `json:"promotes,omitempty"`
	// Afterwards is set if the fix repairs what the settlement's events have done. Otherwise
	// it is made first, and the events follow once the cluster has settled.
	Afterwards bool `json:"afterwards,omitempty"`
	// Cluster is the copy with the edits made, before it has reacted to them.
	Cluster *model.Cluster `json:"-"`
	// Edited and Events are the same in two parts: the copy with its configuration changed,
	// and the edits that are events, such as a cleanup.
	Edited *model.Cluster `json:"-"`
	Events []model.Event  `json:"-"`
}

// Edit is one part of a [Fix]. Its commands are quoted for a POSIX shell. Where a shell has
// none that does the job in all its releases, they are those of Pacemaker's own tools.
type Edit struct {
	Description string   `json:"description"`
	Pcs         []string `json:"pcs"`
	Crm         []string `json:"crm"`
}

// Shell is a tool that administers a cluster.
type Shell string

// The shells.
const (
	Pcs Shell = "pcs"
	Crm Shell = "crm"
)

// WriteText writes the fix for a person to read, with the commands of one shell.
func (f *Fix) WriteText(w io.Writer, shell Shell) error {
	out, style := bufio.NewWriter(w), term.StyleFor(w)
	title := "Fix"
	if f.Afterwards {
		title = "Fix, afterwards"
	}
	fmt.Fprintln(out, style.Good(title), term.Safe("(checked by simulation: "+f.Effect+")"))
	for _, edit := range f.Edits {
		commands := edit.Pcs
		if shell == Crm {
			commands = edit.Crm
		}
		fmt.Fprintln(out, " ", style.Dim("# "+edit.Description))
		for _, command := range commands {
			fmt.Fprintln(out, " ", term.Safe(command))
		}
	}
	return out.Flush()
}

// Fix looks for the mildest change that undoes what one of this explainer's
// answers reports: that starts what is stopped, puts it on the node that was asked
// about, promotes it, spares it a restart, or lets a node be fenced. For the overview,
// it takes the first resource that is stopped, blocked or unpromoted.
//
// For a settlement with events, it first looks for a change that keeps them from doing
// the harm, and then for one that repairs it: see [Fix.Afterwards].
//
// It runs a limited number of simulations, and returns nil if none succeeds or
// nothing needs fixing. It never proposes what puts data at risk, such as
// turning fencing off.
func (e *Explainer) Fix(ctx context.Context, a *Answer) (*Fix, error) {
	if a == nil || e.ready() != nil {
		return nil, errors.New("a fix needs an answer from this explainer")
	}
	if a.goal.aim == content {
		return nil, nil
	}
	remedies := a.goal.remedies(e)
	if len(remedies) == 0 {
		return nil, nil
	}
	baseline, err := e.story.baseline(ctx)
	if err != nil || a.goal.metBy(course{baseline}) {
		return nil, err
	}
	for _, when := range timingsFor(baseline, a.goal) {
		s := search{ctx: ctx, goal: a.goal, baseline: baseline, when: when, budget: budgetFor(e.story.rest), tried: map[string]bool{}}
		fix, err := s.run(remedies)
		if fix != nil || err != nil {
			return fix, err
		}
	}
	return nil, nil
}

// NeedsFix reports whether an answer tells of something that stays down, or away from the
// node that was asked about. If so, a nil [Fix] means that no safe one is known.
func (e *Explainer) NeedsFix(ctx context.Context, a *Answer) (bool, error) {
	if a == nil || e.story == nil || a.goal.aim == content || a.goal.aim == undisturbed {
		return false, nil
	}
	baseline, err := e.story.baseline(ctx)
	return err == nil && !a.goal.metBy(course{baseline}), err
}
