package agent

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/sched"
)

// Data is the state of one copy of replicated data.
type Data uint8

// The states of a copy.
const (
	// Sync is a complete replica.
	Sync Data = iota
	// Primary takes writes, or was the last to.
	Primary
	// Crashed is a primary whose instance has failed, or whose node was lost.
	Crashed
	// Behind is a replica that has missed writes, and will catch up unaided.
	Behind
	// Cut is a replica that cannot catch up.
	Cut
	// Former is an old primary that must be registered or rebuilt.
	Former
)

var dataNames = []string{"sync", "primary", "crashed", "behind", "cut", "former"}

// String returns the state's name, which saved clusters hold.
func (d Data) String() string { return dataNames[d] }

// ParseData is the reverse of [Data.String].
func ParseData(name string) (Data, error) {
	i := slices.Index(dataNames, name)
	if i < 0 {
		return Sync, fmt.Errorf("%q is not a state of replicated data", name)
	}
	return Data(i), nil
}

// OutOfDate reports whether a copy lacks writes that a primary has taken.
func (d Data) OutOfDate() bool { return d == Behind || d == Cut || d == Former }

// replica is all that an agent's row may ask of one copy.
type replica struct {
	sight
	id     string
	data   Data
	params sched.Settings
	// led is set if some instance runs promoted.
	led bool
	// ahead counts the running complete replicas that come before this one by name, and
	// inSync all of them.
	ahead, inSync int
	// score is the one that the agent last gave.
	score string
}

// replicate brings a resource's data up to date with a status, and then its scores and
// attributes with the data.
func (t *turn) replicate(m *member, sights []sight) {
	replicas := t.replicas(m, sights)
	if m.row.hasData() && t.write != nil {
		t.advance(m, replicas)
		rank(replicas)
	}
	for _, r := range replicas {
		if !r.slate.Is(sched.Online) {
			continue
		}
		score := ""
		if r.active() {
			score = m.row.score(r)
		} else if t.seeds[Copy{m.id, r.node.Name}] {
			score = AssumedScore.String()
		}
		t.say(m, r.slate, vocab.PromotionScore(m.id), score, false)
		if m.row.attributes == nil {
			continue
		}
		for _, attr := range m.row.attributes(r) {
			t.say(m, r.slate, attr.name, attr.text, attr.permanent)
		}
	}
}

func (t *turn) replicas(m *member, sights []sight) []replica {
	led := slices.ContainsFunc(sights, sight.leads)
	replicas := make([]replica, len(sights))
	for i, s := range sights {
		data, known := t.Data[Copy{m.id, s.node.Name}]
		if !known {
			data = dataShown(m, s, sights)
		}
		replicas[i] = replica{
			sight: s, id: m.id, data: data, params: t.params(m, s.node), led: led,
			score: t.said[statement{m.id, s.slate.Name, vocab.PromotionScore(m.id), false}],
		}
	}
	rank(replicas)
	return replicas
}

func rank(replicas []replica) {
	inSync := 0
	for i := range replicas {
		replicas[i].ahead = inSync
		if replicas[i].data == Sync && replicas[i].runs() {
			inSync++
		}
	}
	for i := range replicas {
		replicas[i].inSync = inSync
		if !replicas[i].runs() {
			replicas[i].ahead = inSync
		}
	}
}

// advance is the state machine. Its rules apply in this order.
func (t *turn) advance(m *member, replicas []replica) {
	for _, r := range replicas {
		c, data := Copy{m.id, r.node.Name}, r.data
		if data == Primary && (r.failed || r.lost) {
			data = m.row.afterFailure(r)
		}

		switch {
		case r.leads() && !r.lost:
			if data.OutOfDate() && !slices.Contains(t.StalePromotions, c) {
				t.StalePromotions = append(t.StalePromotions, c)
			}
			data = Primary
		case !r.led || r.leads():
		case data == Primary || data == Crashed:
			data = m.row.replacement(data)
			if data == Former && r.runs() && m.row.failsWhenReplaced {
				t.failMonitor(m, r.sight)
			}
		case data == Former && !r.failed && m.row.registersItself(r.params):
			data = Behind
		}

		// A replica that was down cannot take over until it has met a primary again.
		if r.led && (data == Sync || data == Behind) {
			data = Behind
			if r.runs() {
				data = Sync
			}
		}
		t.Data[c] = data
	}
	for i := range replicas {
		replicas[i].data = t.Data[Copy{m.id, replicas[i].node.Name}]
	}
}
