package settle

import "github.com/pacesim/pacesim/model"

// Membership returns the node, if any, that an event makes join or leave.
func Membership(event model.Event) (node string, joins bool) {
	switch e := event.(type) {
	case model.NodeUp:
		return e.Node, true
	case model.NodeDown:
		return e.Node, false
	case model.NodeFail:
		return e.Node, false
	}
	return "", false
}

// OnConnection returns what an event of [Membership] means for a remote node, of
// which a cluster knows only the connection.
func OnConnection(event model.Event) []model.Event {
	switch e := event.(type) {
	case model.NodeUp:
		return []model.Event{model.ResourceEnable{Resource: e.Node}, model.ResourceCleanup{Resource: e.Node}}
	case model.NodeDown:
		return []model.Event{model.ResourceDisable{Resource: e.Node}}
	case model.NodeFail:
		return []model.Event{model.ResourceFail{Resource: e.Node}, model.ResourceCannotStart{Resource: e.Node}}
	}
	return nil
}
