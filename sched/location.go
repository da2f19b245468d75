package sched

import "github.com/pacesim/pacesim/model"

// Location is a location constraint, evaluated for one resource.
type Location struct {
	Cause    Cause
	Resource *Resource
	// Role, unless Unknown, limits the location to resources headed for it.
	Role      Role
	Discovery Discovery
	Scores    []NodeScorePair
}

// NodeScorePair is a node with a score.
type NodeScorePair struct {
	Node  *Node
	Score model.Score
}

// AppliesTo reports whether the location's role lets it affect a resource.
func (l *Location) AppliesTo(r *Resource) bool { return l.Role == Unknown || l.Role == r.NextRole }

// AddTo adds the location's scores to a table, and reports whether that made an
// entry exclusive. Unlike a bump, it starts a new entry at zero.
func (l *Location) AddTo(t *Table) (exclusive bool) {
	for _, pair := range l.Scores {
		if t.Has(pair.Node) {
			t.Add(pair.Node, pair.Score, l.Cause)
		} else {
			t.Set(pair.Node, pair.Score, l.Cause)
		}
		if t.Discovery(pair.Node) < l.Discovery {
			t.SetDiscovery(pair.Node, l.Discovery)
			exclusive = exclusive || l.Discovery == Exclusive
		}
	}
	return exclusive
}
