package explain

import (
	"fmt"

	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/sched"
)

// diagnosis finds the reasons for what one transition decides. It simulates nothing.
//
// Its methods are named for what they return: whyX and xReasons give reasons, xReason
// gives one, xAside gives what did not decide, and verdictOnX gives an outcome with its
// reasons.
type diagnosis struct {
	// story is asked for what came before the transition, which is its moment at.
	story  *story
	at     int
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

func diagnosisOf(s *story, at int, result *pengine.Result) *diagnosis {
	w := state.Open(result.Trace)
	d := &diagnosis{
		story: s, at: at, result: result, w: w, all: s.all, secrets: secret.Of(result.Input),
		named: make(map[string][]*sched.Resource, len(w.All)), changes: make(map[string][]pengine.Change, len(result.Changes)),
	}
	for _, r := range w.All {
		d.named[r.Name] = append(d.named[r.Name], r)
		if r.Name != r.ConfigName {
			d.named[r.ConfigName] = append(d.named[r.ConfigName], r)
		}
	}
	for _, change := range result.Changes {
		d.changes[change.Resource] = append(d.changes[change.Resource], change)
	}
	return d
}

// unknownResource returns the error for a name that stands for no resource.
func (d *diagnosis) unknownResource(name string) error {
	if d.w.NodeNamed(name) != nil {
		return fmt.Errorf("%w: that is a node, and this question is about a resource", model.UnknownName(model.ResourceName, name, nil))
	}
	names := d.w.ResourceNames()
	for _, r := range d.w.All {
		names = append(names, r.Name)
	}
	return model.UnknownName(model.ResourceName, name, names)
}

func (d *diagnosis) node(name string) (*sched.Node, error) {
	if n := d.w.NodeNamed(name); n != nil {
		return n, nil
	}
	return nil, model.UnknownName(model.NodeName, name, d.w.NodeNames())
}

func (d *diagnosis) nodesNamed(names []string) (nodes []*sched.Node) {
	for _, name := range prose.Distinct(names) {
		nodes = append(nodes, one(d.w.NodeNamed(name))...)
	}
	return nodes
}
