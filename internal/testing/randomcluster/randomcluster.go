// Package randomcluster makes small, valid and deliberately odd clusters for
// property and differential tests.
//
// A cluster is configured at random, left to settle, and then disturbed a few
// times by failures, edits and interrupted transitions. The engine itself writes
// the history, so a seed names the same case only for as long as the engine and
// this package stay the same. Package conformance has a record of the first cases,
// which a change here outdates.
package randomcluster

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Case is a cluster with a history, and what is about to happen to it.
type Case struct {
	// Cluster has a status, whose Time is set. Package cib can write it.
	Cluster *model.Cluster
	// Events may be empty. Each can be given to crm_simulate as a flag, and they
	// are in the order in which it applies them.
	Events []model.Event
}

// New returns the case for a seed. It panics if the engine fails on a cluster
// along the way, which is a bug in one of the two.
func New(seed uint64) Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed, Cluster: &model.Cluster{FeatureSet: "3.20.0"}}
	g.oddness = pick(g, 0.3, 0.6, 1, 1, 2)
	g.configure()

	for range pick(g, 0, 2, 3, 3, 3, 3) {
		g.advance()
	}
	return g.finish()
}

// Disturb makes a case of a cluster that has a status, nodes and resources, such
// as one that was read from a file. It changes the cluster, perhaps so that it
// breaks the schema, and panics as [New] does.
func Disturb(cluster *model.Cluster, seed uint64) Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed, Cluster: cluster, oddness: 1, serial: 90_000}
	now := g.simulate(pengine.ApplyEvents)
	g.Status.Time = now.Time.Unix() + 1
	for _, n := range now.Before.Nodes {
		g.places = append(g.places, n.Name)
		if n.Kind == pengine.ClusterNode {
			g.hosts = append(g.hosts, n.Name)
		}
	}
	for _, r := range now.Before.Resources {
		if r.Removed || r.Internal {
			continue
		}
		g.handles = append(g.handles, r.ID)
		if r.Promotable {
			g.promotables = append(g.promotables, r.ID)
		}
	}
	return g.finish()
}

// finish disturbs the cluster a few times, and picks the events that end the case.
func (g *generator) finish() Case {
	for range pick(g, 0, 0, 1, 1, 2) {
		g.disturb()
		g.happen(g.events())
		pick(g, g.interrupt, g.interrupt, func() { g.advance() })()
		g.Status.Time += pick[int64](g, 1, 45, 700)
	}
	g.disturb()
	if g.chance(0.15) {
		g.happen(g.events())
		g.interrupt()
	}
	return Case{g.Cluster, g.lastEvents()}
}

// epoch is when every cluster starts: Monday, 3 June 2024, 10:00 UTC.
const epoch = 1717408800

type generator struct {
	*rand.Rand
	*model.Cluster
	seed uint64
	// oddness scales the chance of every unusual setting. Plain clusters are
	// needed too, because in a very odd one little runs.
	oddness float64
	// capacities says that nodes and resources have utilization.
	capacities bool
	// hosts are the cluster nodes, and places all nodes but those of bundles.
	hosts, places []string
	// handles are the IDs that a constraint can name, and promotables those of
	// them that have roles.
	handles, promotables []string
	serial               int
}

func (g *generator) chance(p float64) bool { return g.Float64() < p }

// odd is chance for something unusual.
func (g *generator) odd(p float64) bool { return g.chance(p * g.oddness) }

// name returns a new ID.
func (g *generator) name(prefix string) string {
	g.serial++
	return prefix + strconv.Itoa(g.serial)
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// maybe is pick with the odd chance p, and otherwise returns the zero value.
func maybe[T any](g *generator, p float64, choices ...T) (choice T) {
	if g.odd(p) {
		return pick(g, choices...)
	}
	return choice
}

// sample returns up to n different items, in random order.
func sample[T any](g *generator, n int, items []T) (chosen []T) {
	for _, i := range g.Perm(len(items))[:min(n, len(items))] {
		chosen = append(chosen, items[i])
	}
	return chosen
}

// simulate runs the engine on the cluster as it is now.
func (g *generator) simulate(until pengine.Stage, events ...model.Event) *pengine.Result {
	engine, err := pengine.New(g.Cluster, pengine.WithLastStage(until), pengine.WithStamp(time.Unix(g.Status.Time, 0)))
	var result *pengine.Result
	if err == nil {
		result, err = engine.Simulate(context.Background(), events...)
	}
	if err != nil {
		panic(fmt.Sprintf("random cluster %d: %v", g.seed, err))
	}
	return result
}

func (g *generator) status() *pengine.Snapshot { return g.simulate(pengine.ApplyEvents).Before }

// happen applies events, to which the cluster has yet to respond.
func (g *generator) happen(events []model.Event) {
	g.Cluster = g.simulate(pengine.ApplyEvents, events...).Cluster
	g.Status.Time++
}

// advance runs one transition.
func (g *generator) advance(failures ...model.Event) {
	g.Cluster = g.simulate(pengine.Execute, failures...).Cluster
	g.Status.Time++
}
