package sched

import "github.com/pacesim/pacesim/model"

// Cause says why a score, a role, a node or an action changed. Its kind says
// which of the other fields are set, and what they mean.
type Cause struct {
	Kind model.CauseKind
	// Condition is set where the kind speaks of "the words of Value". Those are
	// for showing, and this is for deciding.
	Condition   Condition
	Name, Value string
	Resource    *Resource
	Node        *Node
}

// Topic is what a [Note] explains.
type Topic uint8

// The topics.
const (
	// AboutRole explains a change of the next role. The last one stands.
	AboutRole Topic = iota
	// AboutFailure explains why a resource counts as failed.
	AboutFailure
	// AboutManagement explains why a resource is unmanaged or blocked.
	AboutManagement
	// AboutPlacement explains the choice of a node, or of none. The last one stands.
	AboutPlacement
	// AboutPromotion explains why an instance was promoted or passed over.
	AboutPromotion
	// AboutNode explains why a node is unclean or takes no resources.
	AboutNode
)

// Note is a cause with what it explains.
type Note struct {
	Topic Topic
	Cause Cause
}

// Trace collects the causes that bear on one resource or node. Its methods do
// nothing on nil, which is how tracing is turned off.
type Trace struct {
	Notes []Note
	// Logged is the resource's table as it was last written to the score log.
	Logged *Table
	// Refused is the table with which it found no node, if that was then undone.
	Refused *Table
	// Turn is the top-level resource in whose turn a primitive got its node. It is nil in
	// that of a connection.
	Turn *Resource
	// Promotion holds what an instance's promotion score is made of.
	Promotion []Step

	// earlier are the tables that were logged before Logged.
	earlier []*Table
}

// Note records a cause.
func (t *Trace) Note(topic Topic, cause Cause) {
	if t != nil {
		t.Notes = append(t.Notes, Note{topic, cause})
	}
}

// Log records the table that is being written to the score log.
func (t *Trace) Log(table *Table) {
	if t == nil {
		return
	}
	if t.Logged != nil {
		t.earlier = append(t.earlier, t.Logged)
	}
	t.Logged = new(table.Share())
}

// LoggedWith returns the last logged table that lists a node, or nil. It is an
// earlier one than Logged if the placement that added the node was undone.
func (t *Trace) LoggedWith(n *Node) *Table {
	if t == nil || t.Logged == nil {
		return nil
	}
	if t.Logged.Has(n) {
		return t.Logged
	}
	for i := len(t.earlier) - 1; i >= 0; i-- {
		if t.earlier[i].Has(n) {
			return t.earlier[i]
		}
	}
	return nil
}

// AddPriority adds to the priority that an instance borrows to be ranked for
// promotion.
func (r *Resource) AddPriority(amount model.Score, cause Cause) {
	r.SetPriority(r.Priority.Add(amount), amount, cause)
}

// SetPriority replaces that priority, and records amount as the contribution.
func (r *Resource) SetPriority(priority, amount model.Score, cause Cause) {
	if r.Trace != nil {
		r.Trace.Promotion = append(r.Trace.Promotion, Step{cause, r.PlannedNode(), r.Priority, amount, priority})
	}
	r.Priority = priority
}
