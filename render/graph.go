package render

import (
	"errors"
	"io"

	"github.com/pacesim/pacesim/pengine"
)

// indexDetailed is [indexActions] for the formats that need each action's detail.
func indexDetailed(t *pengine.Transition) ([]*pengine.Action, error) {
	if t == nil {
		return nil, errors.New("there is no transition: the simulation ended before scheduling")
	}
	actions := indexActions(t)
	for _, action := range actions {
		if action != nil && action.Detail == nil {
			return nil, errors.New("the transition has no detail: simulate with pengine.WithGraphDetail")
		}
	}
	return actions, nil
}

// GraphXML writes a transition as the graph that Pacemaker's scheduler hands to
// its controller. The simulation needs [pengine.WithGraphDetail]. The graph
// holds the resources' parameters, passwords included.
func GraphXML(w io.Writer, transition *pengine.Transition) error {
	actions, err := indexDetailed(transition)
	if err != nil {
		return err
	}
	m := newMarkup(w)
	m.start("transition_graph").attrs(transition.Settings)
	for i := range transition.Actions {
		action := &transition.Actions[i]
		m.start("synapse").attr("id", decimal(i))
		if priority := action.Detail.Priority; priority > 0 {
			m.attr("priority", decimal(priority))
		}
		m.start("action_set")
		writeAction(&m, action)
		m.end()
		m.start("inputs")
		for _, id := range action.After {
			m.start("trigger")
			startAction(&m, actions[id]).end()
			m.end()
		}
		m.end()
		m.end()
	}
	m.end()
	return m.out.Flush()
}

func startAction(m *markup, action *pengine.Action) *markup {
	element := "rsc_op"
	switch action.Kind {
	case pengine.PseudoAction:
		element = "pseudo_event"
	case pengine.ClusterAction:
		element = "crm_event"
	}
	return m.start(element).attrs(action.Detail.Header)
}

func writeAction(m *markup, action *pengine.Action) {
	detail := action.Detail
	startAction(m, action)
	defer m.end()
	if detail.ShutdownLock != 0 {
		m.attr("shutdown-lock", decimal(detail.ShutdownLock))
	}
	if len(detail.Primitive) > 0 {
		m.start("primitive").attrs(detail.Primitive).end()
	}
	m.start("attributes").attrs(detail.Attributes)
	for _, param := range detail.Params {
		m.start("param").attr("name", param.Name).attr("value", param.Value).end()
	}
	m.end()
	if len(detail.Downed) > 0 {
		m.start("downed")
		for _, id := range detail.Downed {
			m.start("node").attr("id", id).end()
		}
		m.end()
	}
	if len(detail.Maintenance) > 0 {
		m.start("maintenance")
		for _, node := range detail.Maintenance {
			m.start("node").attr("id", node.Name).attr("node_in_maintenance", node.Value).end()
		}
		m.end()
	}
}
