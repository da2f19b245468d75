package render

import (
	"cmp"

	"github.com/pacesim/pacesim/model"
)

// describeAdmin puts into words an event that crm_simulate does not have.
func describeAdmin(event model.Event) modification {
	on := func(node string) string { return when(node != "", " on ") + node }
	maintenance := func(kind, name string, on bool) modification {
		if on {
			return change("Putting "+kind+" "+name+" in maintenance", "Maintenance", kind, name)
		}
		return change("Ending the maintenance of "+kind+" "+name, "EndMaintenance", kind, name)
	}
	switch e := event.(type) {
	case model.NodeStandby:
		return change("Putting node "+e.Node+" in standby", "Standby", "node", e.Node)
	case model.NodeUnstandby:
		return change("Ending the standby of node "+e.Node, "Unstandby", "node", e.Node)
	case model.NodeMaintenance:
		return maintenance("node", e.Node, true)
	case model.NodeEndMaintenance:
		return maintenance("node", e.Node, false)
	case model.SetNodeAttribute:
		if e.Value == "" {
			return change("Removing attribute "+e.Name+on(e.Node), "Attribute", "node", e.Node)
		}
		return change("Setting attribute "+e.Name+"="+e.Value+on(e.Node), "Attribute", "node", e.Node)
	case model.ResourceFail:
		return change("Failing resource "+e.Resource+on(e.Node), "Failing", "resource", e.Resource)
	case model.ResourceDisable:
		return change("Disabling resource "+e.Resource, "Disabling", "resource", e.Resource)
	case model.ResourceEnable:
		return change("Enabling resource "+e.Resource, "Enabling", "resource", e.Resource)
	case model.ResourceMaintenance:
		return maintenance("resource", e.Resource, true)
	case model.ResourceEndMaintenance:
		return maintenance("resource", e.Resource, false)
	case model.ResourceMove:
		return change("Moving resource "+e.Resource+" to "+cmp.Or(e.Node, "another node"), "Moving", "resource", e.Resource)
	case model.ResourceBan:
		what := "Banning " + when(e.Promoted, "the promoted role of ") + "resource " + e.Resource
		return change(what+" from "+cmp.Or(e.Node, "its node"), "Banning", "resource", e.Resource)
	case model.ResourceClear:
		return change("Clearing the moves and bans of resource "+e.Resource+on(e.Node), "Clearing", "resource", e.Resource)
	case model.ResourceCleanup:
		return change("Cleaning up "+cmp.Or(e.Resource, "all resources")+on(e.Node), "Cleaning", "resource", e.Resource)
	case model.TimePasses:
		m := optionChange("time", "+"+e.Duration.String())
		m.sentence = "Letting " + e.Duration.String() + " pass"
		return m
	}
	return modification{sentence: "Changing the cluster"}
}
