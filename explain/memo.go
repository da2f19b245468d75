package explain

import (
	"slices"

	"github.com/pacesim/pacesim/sched"
)

// question identifies something that has been asked about a resource, a node or
// an action.
type question struct {
	topic topic
	id    int32
	nodes string
}

type topic uint8

const (
	ofNoNode topic = iota
	ofAbsence
	ofPromotion
	ofBlockage
	ofNeed
	ofNodes
	ofFailure
)

func about(t topic, id int32, nodes []*sched.Node) question {
	key := make([]byte, 0, 3*len(nodes))
	for _, n := range nodes {
		key = append(key, byte(n.ID), byte(n.ID>>8), byte(n.ID>>16))
	}
	return question{t, id, string(key)}
}

// memo makes each question cost once, and ends those that lead back to themselves.
type memo struct {
	known map[question][]*reason
	open  map[question]bool
	// partial are the answers that were cut short by a circle. They depend on
	// where it was entered, so they last only until the user's question is answered.
	partial map[question]bool
	// circled are the open questions that have been led back to.
	circled map[question]bool
	cuts    int
}

func (m *memo) once(q question, work func() []*reason) []*reason {
	if reasons, ok := m.known[q]; ok || m.open[q] {
		if !ok {
			m.circled[q] = true
		}
		if !ok || m.partial[q] {
			m.cuts++
		}
		return reasons
	}
	if m.known == nil {
		m.known, m.open = map[question][]*reason{}, map[question]bool{}
		m.partial, m.circled = map[question]bool{}, map[question]bool{}
	}
	cuts := m.cuts
	m.open[q] = true
	reasons := slices.Clip(work())
	delete(m.open, q)
	delete(m.circled, q)
	m.known[q] = reasons
	if m.cuts != cuts {
		m.partial[q] = true
	}
	return reasons
}

// onlyCircle reports whether an open question has led back to itself, and to no
// other that could yet bring a cause.
func (m *memo) onlyCircle(q question) bool { return m.circled[q] && len(m.circled) == 1 }

func (m *memo) forgetPartial() {
	for q := range m.partial {
		delete(m.known, q)
	}
	clear(m.partial)
}
