package synth

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/pacesim/pacesim/model"
)

// builder collects a configuration, and where each primitive in it runs. The
// places are chosen here, not by the scheduler, so that a benchmark's input does
// not change with the code that it measures.
type builder struct {
	cluster model.Cluster
	placed  []placement
	random  *rand.Rand
}

// placement says where a primitive runs. Nodes are indexes of cluster.Nodes.
type placement struct {
	id    string
	agent model.Agent
	nodes []int
	// promoted says that the instance on the first of nodes is promoted.
	promoted bool
	// clusterOnly says that remote nodes do not probe the primitive.
	clusterOnly bool
}

// The intervals of the monitors, which must differ between roles.
const (
	monitorInterval  model.Millis = 10_000
	promotedInterval model.Millis = 8_000
)

// begin adds what every shape has: options, cluster nodes and a fence device.
func (b *builder) begin(nodes int, options ...model.Attr) {
	b.cluster.FeatureSet, b.cluster.Revision.Epoch = featureSet, 1
	b.cluster.Options = model.Set(append(options, model.Fencing(true))...)
	b.cluster.ResourceDefaults = model.Set(model.Stickiness(100))
	for n := 1; n <= nodes; n++ {
		b.cluster.Nodes = append(b.cluster.Nodes, model.Node{Name: fmt.Sprintf("node%02d", n), ID: strconv.Itoa(n)})
	}
	b.add(b.primitive(placement{id: "fence", agent: model.Stonith("fence_xvm"), nodes: []int{nodes - 1}, clusterOnly: true}))
}

// primitive notes a placement, and returns a monitored primitive for it.
func (b *builder) primitive(p placement) *model.Primitive {
	b.placed = append(b.placed, p)
	operations := []model.Operation{{Name: model.Monitor, Interval: seconds(monitorInterval)}}
	if p.promoted {
		operations = append(operations, model.Operation{Name: model.Monitor, Interval: seconds(promotedInterval), Role: model.Promoted})
	}
	return &model.Primitive{ID: p.id, Agent: p.agent, Operations: operations}
}

// service is primitive for an agent that needs no parameters.
func (b *builder) service(id string, nodes ...int) *model.Primitive {
	return b.primitive(placement{id: id, agent: model.OCF("pacemaker", "Dummy"), nodes: nodes})
}

func (b *builder) add(resources ...model.Resource) {
	b.cluster.Resources = append(b.cluster.Resources, resources...)
}

func (b *builder) constrain(constraints ...model.Constraint) {
	b.cluster.Constraints = append(b.cluster.Constraints, constraints...)
}

// follow makes a resource run with another, and start after it.
func (b *builder) follow(resource, leader string) (*model.Colocation, *model.Order) {
	with := &model.Colocation{ID: resource + "-needs-" + leader, Resource: resource, With: leader, Score: model.Infinity}
	after := &model.Order{ID: resource + "-after-" + leader, First: leader, Then: resource}
	b.constrain(with, after)
	return with, after
}

// rota returns a function that deals out the numbers below n evenly, in an order
// that the seed decides. The first is always 0, so that losing the first node
// always has an effect.
func (b *builder) rota(n int) func(turn int) int {
	order := b.random.Perm(n - 1)
	return func(turn int) int {
		if turn%n == 0 {
			return 0
		}
		return 1 + order[turn%n-1]
	}
}

func seconds(interval model.Millis) string { return strconv.Itoa(int(interval/1000)) + "s" }

func numbered(prefix string, index int) string { return prefix + strconv.Itoa(index+1) }
