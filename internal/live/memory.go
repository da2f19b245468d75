package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/live/agent"
	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// What the live cluster knows and a status does not show is saved in transient node
// attributes. Users store these, so their names and values stay as they are.
const (
	savedPrefix = "#pacesim-"
	// These are followed by the ID of a primitive.
	savedData  = savedPrefix + "data-"
	savedScore = savedPrefix + "score-"
	savedDeath = savedPrefix + "dead-"

	savedIsolation = savedPrefix + "unreachable"
	// savedSide numbers the sides of a split, and savedQuorum marks those that have quorum.
	savedSide   = savedPrefix + "side"
	savedQuorum = savedPrefix + "quorum"
)

// memory is that knowledge, as it is read back.
type memory struct {
	agents agent.Memory
	dead   []services.Death
	// sides and quorate are by node.
	sides   map[string]string
	quorate map[string]bool
}

// Saved returns the cluster with all that is needed to open it again where it is now.
func (c *Cluster) Saved() *model.Cluster {
	saved := map[string][]model.Attr{}
	save := func(node, name, text string) { saved[node] = append(saved[node], model.Pair(name, text)) }
	for at, data := range c.agents.Data {
		save(at.Node, savedData+at.Resource, data.String())
	}
	for at, score := range c.agents.Given {
		save(at.Node, savedScore+at.Resource, score.String())
	}
	for node := range c.agents.Isolated {
		save(node, savedIsolation, "true")
	}
	for _, death := range c.dead {
		save(death.Node, savedDeath+death.Primitive, "true")
	}
	for i, p := range c.partitions {
		for _, node := range p.Members {
			if len(c.partitions) > 1 {
				save(node, savedSide, strconv.Itoa(i+1))
				save(node, savedQuorum, strconv.FormatBool(p.Quorate))
			}
		}
	}
	if len(saved) == 0 {
		return c.model
	}

	j := journal.Open(c.model, 0, false)
	for _, s := range c.model.Status.Nodes {
		n, err := j.Node(s.Name, s.ID)
		if err != nil {
			continue // of a node with several states, none can be written to
		}
		slices.SortFunc(saved[s.Name], func(a, b model.Attr) int { return strings.Compare(a.Name, b.Name) })
		for _, attr := range saved[s.Name] {
			n.SetAttribute(attr.Name, attr.Value)
		}
	}
	j.Cluster.Revision = c.model.Revision
	return j.Cluster
}

func isSaved(a model.Attr) bool { return strings.HasPrefix(a.Name, savedPrefix) }

// recall is the reverse of [Cluster.Saved].
func recall(cluster *model.Cluster) (*model.Cluster, memory, error) {
	if !slices.ContainsFunc(cluster.Status.Nodes, func(s model.NodeState) bool { return edit.Has(s.Attributes, isSaved) }) {
		return cluster, memory{}, nil
	}
	m := memory{agents: agent.New(agent.Memory{}).Memory, sides: map[string]string{}, quorate: map[string]bool{}}
	bare := journal.Open(cluster, 0, false).Cluster
	for i := range bare.Status.Nodes {
		s := &bare.Status.Nodes[i]
		for _, set := range s.Attributes {
			for _, attr := range set.Attrs {
				if err := m.recall(s.Name, attr); err != nil {
					return nil, m, fmt.Errorf("the attribute %s of %s: %w", attr.Name, s.Name, err)
				}
			}
		}
		s.Attributes = edit.Without(s.Attributes, isSaved)
	}
	return bare, m, nil
}

func (m *memory) recall(node string, attr model.Attr) (err error) {
	of := func(prefix string) agent.Copy { return agent.Copy{Resource: attr.Name[len(prefix):], Node: node} }
	switch {
	case strings.HasPrefix(attr.Name, savedData):
		m.agents.Data[of(savedData)], err = agent.ParseData(attr.Value)
	case strings.HasPrefix(attr.Name, savedScore):
		m.agents.Given[of(savedScore)], _ = value.Score(attr.Value)
	case strings.HasPrefix(attr.Name, savedDeath):
		m.dead = append(m.dead, services.Death{Primitive: of(savedDeath).Resource, Node: node})
	case attr.Name == savedIsolation:
		m.agents.Isolated[node] = true
	case attr.Name == savedSide:
		m.sides[node] = attr.Value
	case attr.Name == savedQuorum:
		m.quorate[node] = value.IsTrue(attr.Value)
	}
	return err
}

// partitions returns those of a cluster that has just been opened.
func (m *memory) partitions(rules *quorum.Rules, cluster *model.Cluster) (partitions []quorum.Partition) {
	members := quorum.Members(cluster.Nodes, cluster.Status)
	sides := map[string][]string{}
	for _, node := range members {
		side := cmp.Or(m.sides[node], "1")
		sides[side] = append(sides[side], node)
	}
	if len(sides) < 2 {
		return []quorum.Partition{rules.Found(members, cluster.Status.Quorum)}
	}
	for _, side := range slices.Sorted(maps.Keys(sides)) {
		partitions = append(partitions, rules.Found(sides[side], m.quorate[sides[side][0]]))
	}
	return partitions
}
