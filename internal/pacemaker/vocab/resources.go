package vocab

// MetaAttributes are the options of a resource.
var MetaAttributes = Table{
	{Name: "target-role"},
	{Name: "allow-migrate", Kind: Boolean},
	{Name: "resource-stickiness"},
	{Name: "migration-threshold"},
	{Name: "failure-timeout"},
	{Name: "is-managed", Kind: Boolean},
	{Name: "maintenance", Kind: Boolean},
	{Name: "priority"},
	{Name: "critical", Kind: Boolean},
	{Name: "requires"},
	{Name: "provides"},
	{Name: "multiple-active"},
	{Name: "allow-unhealthy-nodes", Kind: Boolean},

	{Name: "promotable", Kind: Boolean, CloneOnly: true},
	{Name: "interleave", Kind: Boolean, CloneOnly: true},
	{Name: "clone-max", Kind: Integer, CloneOnly: true},
	{Name: "clone-node-max", Kind: Integer, CloneOnly: true},
	{Name: "clone-min", Kind: Integer, CloneOnly: true},
	{Name: "master-max", Newer: "promoted-max", Kind: Integer, CloneOnly: true},
	{Name: "master-node-max", Newer: "promoted-node-max", Kind: Integer, CloneOnly: true},
	{Name: "notify", Kind: Boolean},
	{Name: "globally-unique", Kind: Boolean},
	{Name: "ordered", Kind: Boolean},
	{Name: "collocated", Kind: Boolean},

	{Name: "container"},
	{Name: "container-attribute-target"},
	{Name: "remote-node"},
	{Name: "remote-addr"},
	{Name: "remote-port"},
	{Name: "remote-connect-timeout"},
	{Name: "remote-allow-migrate", Kind: Boolean},
}

// OperationOptions are the options of one operation of a resource.
var OperationOptions = plain(
	"timeout", "interval", "on-fail", "enabled", "record-pending", "start-delay", "interval-origin", "role", "allow-migrate",
)

// FenceParameters are the parameters of a fence device that Pacemaker reads, and
// not its agent.
var FenceParameters = plain(
	"pcmk_host_list", "pcmk_host_map", "pcmk_host_check", "pcmk_host_argument",
	"pcmk_delay_max", "pcmk_delay_base", "pcmk_action_limit",
	"pcmk_reboot_action", "pcmk_reboot_timeout", "pcmk_reboot_retries",
	"pcmk_off_action", "pcmk_off_timeout", "pcmk_off_retries",
	"pcmk_on_action", "pcmk_on_timeout", "pcmk_on_retries",
	"pcmk_list_action", "pcmk_list_timeout", "pcmk_list_retries",
	"pcmk_monitor_action", "pcmk_monitor_timeout", "pcmk_monitor_retries",
	"pcmk_status_action", "pcmk_status_timeout", "pcmk_status_retries",
)

// plain returns a table of settings of which only the names are known.
func plain(names ...string) Table {
	table := make(Table, len(names))
	for i, name := range names {
		table[i].Name = name
	}
	return table
}
