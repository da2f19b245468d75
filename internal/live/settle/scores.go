package settle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

const (
	// scorePrefix begins the name of a promotion score's node attribute.
	scorePrefix = "master-"
	// assumedPrefix begins the ID of one that was assumed. That is how a later run
	// knows to assume it again for a node that has restarted.
	assumedPrefix = "assumed-"
	// assumedScore is the least that allows promotion, so any given one beats it.
	assumedScore model.Score = 1
)

// Score is how much a resource's instance on a node would like to be promoted.
type Score struct {
	Resource, Node string
	Score          model.Score
}

// WithScores returns a cluster, which must have a status, with promotion scores set.
func WithScores(cluster *model.Cluster, scores []Score, opts ...pengine.Option) (*model.Cluster, error) {
	engine, err := Prepare(cluster, opts...)
	if err != nil {
		return nil, err
	}
	j := journal.Open(cluster, 0, false)
	return j.Cluster, setScores(j, engine.Status(), scores)
}

func setScores(j *journal.Journal, status *pengine.Snapshot, scores []Score) error {
	for _, score := range scores {
		clone, err := promotableNamed(status, score.Resource)
		if err != nil {
			return err
		}
		node, err := NodeNamed(status, score.Node)
		if err != nil {
			return err
		}
		n, err := j.Node(node.Name, node.ID)
		if err != nil {
			return err
		}
		for _, name := range scoreNames(clone) {
			// Old releases kept a score for each instance, which would come first.
			n.RemoveAttributes(func(a model.Attr) bool { return !clone.Unique && value.BaseName(a.Name) == name })
			n.SetAttribute(name, score.Score.String())
		}
	}
	return nil
}

// NodeNamed returns a node, in any case, or an error that suggests one.
func NodeNamed(status *pengine.Snapshot, name string) (*pengine.NodeStatus, error) {
	names := make([]string, len(status.Nodes))
	for i := range status.Nodes {
		if names[i] = status.Nodes[i].Name; strings.EqualFold(names[i], name) {
			return &status.Nodes[i], nil
		}
	}
	return nil, fmt.Errorf("there is no node %q%s", name, suggest.Hint(name, names))
}

// promotableNamed returns the promotable clone that has an ID, or is in or around
// the resource that has it.
func promotableNamed(status *pengine.Snapshot, id string) (*pengine.ResourceStatus, error) {
	var names []string
	for i := range status.Resources {
		var clone *pengine.ResourceStatus
		found := false
		for r := range (&pengine.Snapshot{Resources: status.Resources[i : i+1]}).All() {
			if r.Kind == pengine.Clone && r.Promotable {
				clone = r
			}
			found, names = found || r.ConfigID == id, append(names, r.ConfigID)
		}
		switch {
		case found && clone == nil:
			return nil, fmt.Errorf("%s is not promotable", id)
		case found:
			return clone, nil
		}
	}
	return nil, fmt.Errorf("there is no resource %q%s", id, suggest.Hint(id, names))
}

// leader returns an instance or, if that is a group, its first member. A group's
// promotion score is the sum of its members'.
func leader(instance *pengine.ResourceStatus) *pengine.ResourceStatus {
	if len(instance.Children) > 0 {
		return &instance.Children[0]
	}
	return instance
}

func scoreName(instance *pengine.ResourceStatus) string {
	r := leader(instance)
	if r.Unique {
		return scorePrefix + r.ID
	}
	return scorePrefix + r.ConfigID
}

func scoreNames(clone *pengine.ResourceStatus) (names []string) {
	for i := range clone.Children {
		names = append(names, scoreName(&clone.Children[i]))
	}
	return slices.Compact(names)
}

// hasScores reports whether the configuration has promotion scores for a clone.
func hasScores(cluster *model.Cluster, clone *pengine.ResourceStatus) bool {
	for r := range (&pengine.Snapshot{Resources: clone.Children[:1]}).All() {
		for _, n := range cluster.Nodes {
			if edit.Has(n.Attributes, func(a model.Attr) bool { return value.BaseName(a.Name) == scorePrefix+r.ConfigID }) {
				return true
			}
		}
	}
	return false
}

func assume(state *model.NodeState, name string) {
	sets := slices.Clone(state.Attributes)
	if len(sets) == 0 {
		sets = model.Sets{{ID: xmlid.Sanitize("status-" + state.ID)}}
	}
	sets[0].Attrs = append(slices.Clip(sets[0].Attrs), model.Attr{
		ID: xmlid.Sanitize(assumedPrefix + state.ID + "-" + name), Name: name, Value: assumedScore.String(),
	})
	state.Attributes = sets
}

// assumedNames lists, sorted, the promotion scores that some node has by assumption.
func assumedNames(cluster *model.Cluster) (names []string) {
	for i := range cluster.Status.Nodes {
		for _, set := range cluster.Status.Nodes[i].Attributes {
			for _, attr := range set.Attrs {
				if strings.HasPrefix(attr.ID, assumedPrefix) && strings.HasPrefix(attr.Name, scorePrefix) {
					names = append(names, attr.Name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// renewScores does for assumed scores what an agent does for real ones: it sets
// one on each node where an instance runs without. A bundle's may be kept on the
// container's host.
func (r *recorder) renewScores() {
	names := assumedNames(r.result.Cluster)
	if len(names) == 0 {
		return
	}
	after := r.result.After
	renew := func(node, name string) {
		if n := after.Node(node); n != nil && n.Online && !slices.ContainsFunc(n.Attributes, func(a model.Attr) bool { return a.Name == name }) {
			r.on(node, func(n journal.Node) {
				if !edit.Has(n.State().Attributes, func(a model.Attr) bool { return a.Name == name }) {
					assume(n.State(), name)
				}
			})
		}
	}
	for clone := range after.All() {
		if clone.Kind != pengine.Clone || !clone.Promotable {
			continue
		}
		for i := range clone.Children {
			name, node := scoreName(&clone.Children[i]), after.Node(leader(&clone.Children[i]).Node)
			if _, isAssumed := slices.BinarySearch(names, name); !isAssumed || node == nil {
				continue
			}
			renew(node.Name, name)
			if node.Launcher != "" {
				renew(after.Resource(node.Launcher).Node, name)
			}
		}
	}
}
