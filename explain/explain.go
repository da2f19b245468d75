// Package explain tells why a cluster does what it does: why a resource is
// stopped, where it is, or about to change, and why a node is fenced.
//
//	engine, err := pengine.New(cluster, pengine.WithTrace())
//	result, err := engine.Simulate(ctx, model.NodeFail{Node: "node1"})
//	why, err := explain.New(result)
//	answer, err := why.Resource("db")
//	fmt.Println(answer.Summary)
//
// An [Answer] follows colocations, orderings, groups and clones down to the
// root causes. It is read from what the engine recorded as it decided, so it is
// cheap. [Explainer.Fix] then searches, by simulation, for a change that helps.
//
// Answers never show the values of a resource's parameters, which may be secret.
// Their wording may improve between releases: programs should read the fields.
package explain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// ErrUnknownName is in the error for a resource or node that does not exist. It is
// [model.ErrUnknownName].
var ErrUnknownName = model.ErrUnknownName

var errNotMade = errors.New("the explainer was not made by New")

// Explainer answers questions about one simulation. It remembers what it has
// worked out, so it is not safe for concurrent use.
type Explainer struct {
	result *pengine.Result
	w      *state.World
	all    bool
	// secrets are what no answer may repeat.
	secrets *secret.Values

	named   map[string][]*sched.Resource
	changes map[string][]pengine.Change
	memo
	index
}

// Option adjusts an [Explainer].
type Option func(*Explainer)

// WithAll keeps what did not decide the outcome, as asides, and shortens nothing.
func WithAll() Option { return func(e *Explainer) { e.all = true } }

// New returns an explainer for the result of an engine that had
// [pengine.WithTrace], and that went at least as far as scheduling.
func New(result *pengine.Result, opts ...Option) (*Explainer, error) {
	if result == nil || result.Trace == nil || result.Transition == nil {
		return nil, errors.New("only a result that was scheduled with pengine.WithTrace can be explained")
	}
	w := state.Open(result.Trace)
	e := &Explainer{
		result: result, w: w, secrets: secret.Of(result.Input),
		named: make(map[string][]*sched.Resource, len(w.All)), changes: make(map[string][]pengine.Change, len(result.Changes)),
	}
	for _, apply := range opts {
		if apply != nil {
			apply(e)
		}
	}
	for _, r := range w.All {
		if e.named[r.Name] = append(e.named[r.Name], r); r.Name != r.ConfigName {
			e.named[r.ConfigName] = append(e.named[r.ConfigName], r)
		}
	}
	for _, change := range result.Changes {
		e.changes[change.Resource] = append(e.changes[change.Resource], change)
	}
	return e, nil
}

// About explains the resource with a name or, failing that, the node. Its error
// suggests names of both kinds.
func (e *Explainer) About(name string) (*Answer, error) {
	if e.w == nil {
		return nil, errNotMade
	}
	found, n := e.named[name], e.w.NodeNamed(name)
	switch {
	case n != nil && (found == nil || found[0].Is(sched.Connection) && !e.verdictOn(found[0]).notable()):
		// A remote node shares its name with its connection, which is of
		// interest only while something is the matter with it.
		return e.Node(name)
	case found != nil:
		return e.Resource(name)
	}
	return nil, model.UnknownName(model.ResourceOrNodeName, name, slices.Concat(e.w.ResourceNames(), e.w.NodeNames()))
}

// resources returns what a name stands for: one resource or, for the configured
// name of something cloned, each of its instances.
func (e *Explainer) resources(name string) ([]*sched.Resource, error) {
	if e.w == nil {
		return nil, errNotMade
	}
	if found := e.named[name]; found != nil {
		return found, nil
	}
	if e.w.NodeNamed(name) != nil {
		return nil, fmt.Errorf("%w: that is a node, and this question is about a resource", model.UnknownName(model.ResourceName, name, nil))
	}
	names := e.w.ResourceNames()
	for _, r := range e.w.All {
		names = append(names, r.Name)
	}
	return nil, model.UnknownName(model.ResourceName, name, names)
}

func (e *Explainer) node(name string) (*sched.Node, error) {
	if e.w == nil {
		return nil, errNotMade
	}
	if n := e.w.NodeNamed(name); n != nil {
		return n, nil
	}
	return nil, model.UnknownName(model.NodeName, name, e.w.NodeNames())
}
