// Package explain tells why a cluster does what it does: why a resource is
// stopped, where it is, or about to change, and why a node is fenced.
//
//	settlement, err := whatif.Settle(ctx, cluster, events)
//	why, err := settlement.Explain(ctx)
//	answer, err := why.Resource("db")
//	fmt.Println(answer.Summary)
//
// That tells how things end, with the cluster's fencing, quorum and agents. [New]
// explains a single transition instead.
//
// An [Answer] follows colocations, orderings, groups and clones down to the
// root causes. It is read from what the engine recorded as it decided, so it is
// cheap. [Explainer.Fix] then searches, by simulation, for a change that helps.
//
// Answers never show the values of a resource's parameters, which may be secret.
// Their wording may improve between releases: programs should read the fields.
package explain

import (
	"context"
	"errors"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// ErrUnknownName is in the error for a resource or node that does not exist. It is
// [model.ErrUnknownName].
var ErrUnknownName = model.ErrUnknownName

var errNotMade = errors.New("the explainer was not made by New or Follow")

// Explainer answers questions about one transition, or about the course of a cluster
// until it rests. It remembers what it has worked out, so it is not safe for
// concurrent use.
type Explainer struct {
	// A story is told from the diagnoses of its transitions. The search for a fix
	// asks a story of each copy that it tries.
	story *story
}

// Option adjusts an [Explainer].
type Option func(*Explainer)

// WithAll keeps what did not decide the outcome, as asides, and shortens nothing.
func WithAll() Option { return func(e *Explainer) { e.story.all = true } }

// New returns an explainer for the result of an engine that had
// [pengine.WithTrace], and that went at least as far as scheduling.
func New(result *pengine.Result, opts ...Option) (*Explainer, error) {
	if result == nil || result.Trace == nil || result.Transition == nil {
		return nil, errors.New("only a result that was scheduled with pengine.WithTrace can be explained")
	}
	return explainerOf(&story{moments: []*moment{{result: result}}}, opts), nil
}

// Course is how package whatif hands a settlement over. It has nothing for other callers.
type Course = live.Handle

// Follow returns an explainer for the course of a cluster until it rests. It is what the
// method Explain of a settlement calls. A transition that has no trace is scheduled again,
// when a question first needs it.
func Follow(ctx context.Context, course Course, opts ...Option) (*Explainer, error) {
	if live.RunOf(course) == nil {
		return nil, errors.New("only a settlement that package whatif has made can be explained")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return explainerOf(storyOf(live.RunOf(course)), opts), nil
}

func explainerOf(s *story, opts []Option) *Explainer {
	e := &Explainer{s}
	for _, apply := range opts {
		if apply != nil {
			apply(e)
		}
	}
	return e
}

// ready diagnoses the state of rest, which nearly every question needs.
func (e *Explainer) ready() (err error) {
	s := e.story
	if s == nil {
		return errNotMade
	}
	if s.rest == nil {
		s.rest, err = s.trace(s.moments[len(s.moments)-1])
	}
	return err
}
