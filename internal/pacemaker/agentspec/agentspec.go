// Package agentspec tells what the common resource and fence agents declare:
// the parameters that they require, how they may be cloned, the times that they
// advise, and the node attributes that they write. Adding an agent is adding a
// row to the table in table.go.
package agentspec

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Type is the last part of an agent's name.
type Type string

// The agents that callers tell apart.
const (
	Attribute         Type = "attribute"
	AvailabilityGroup Type = "ag"
	Controld          Type = "controld"
	DRBD              Type = "drbd"
	Ethmonitor        Type = "ethmonitor"
	Filesystem        Type = "Filesystem"
	Galera            Type = "galera"
	Ifspeed           Type = "ifspeed"
	IPaddr2           Type = "IPaddr2"
	LVMActivate       Type = "LVM-activate"
	LVMLockd          Type = "lvmlockd"
	MySQL             Type = "mysql"
	NFSServer         Type = "nfsserver"
	PAF               Type = "pgsqlms"
	PgSQL             Type = "pgsql"
	Ping              Type = "ping"
	Redis             Type = "redis"
	SAPHana           Type = "SAPHana"
	SAPHanaController Type = "SAPHanaController"
	SAPHanaTopology   Type = "SAPHanaTopology"
	SAPInstance       Type = "SAPInstance"
	Stateful          Type = "Stateful"
	SysInfo           Type = "SysInfo"
	VirtualDomain     Type = "VirtualDomain"
)

// Spec is what one agent declares. The zero value stands for an agent of which
// nothing is known: it requires and advises nothing, and never reloads.
type Spec struct {
	Type Type
	// Provider is set if other providers' agents of this type are different ones.
	Provider string
	// Required lists the parameters without which the agent does not start.
	Required []Parameter
	// RequiredToReplicate are required too where [Spec.Replicates] holds.
	RequiredToReplicate []Parameter
	// Unfences marks a fence agent that needs the meta-attribute provides=unfencing.
	Unfences bool
	// Reach is that of a fence agent.
	Reach Reach
	// Address marks an agent that does no more than lead clients to its node.
	Address bool

	Cloning Cloning
	// Interleave and Notify are the clone options that the agent needs to be true.
	// It needs notifications only to replicate.
	Interleave, Notify bool
	// MostPromoted, unless zero, is the largest promoted-max that the agent accepts.
	MostPromoted int

	Timeouts Timeouts
	Monitors []Monitor
	// ScoresByMonitor marks an agent that keeps its promotion score up to date in
	// its monitors, and so needs one in each role.
	ScoresByMonitor bool
	// Unmonitored marks an agent that is meant to have no monitor.
	Unmonitored bool

	reload reload
	// publish and writes give the attributes that an instance sets.
	publish func(Instance) (Publication, bool)
	writes  func(Instance) []string
}

// Parameter lists the names under which one parameter may be given. The first
// is the usual one.
type Parameter []string

// Reach says what a fence agent can kill.
type Reach uint8

// The reaches.
const (
	// NamedMachine is whichever one the agent is asked for.
	NamedMachine Reach = iota
	// OneMachine is that whose management board is at the agent's address, whichever is asked for.
	OneMachine
	// OwnMachine is that on which the agent runs.
	OwnMachine
	// WillingMachine is one that still takes orders, at best. Such an agent is meant for tests.
	WillingMachine
)

// Cloning says whether, and how, an agent's resource may be cloned.
type Cloning uint8

// The ways of cloning.
const (
	// MayBeCloned leaves it to the administrator.
	MayBeCloned Cloning = iota
	// NeverCloned is for what collides with a copy of itself.
	NeverCloned
	// ClonedIfUnique needs globally-unique=true.
	ClonedIfUnique
	// ClonedIfPromotable runs alone, or in a promotable clone.
	ClonedIfPromotable
	// ClonedIfShared depends on what the parameters say of the storage.
	ClonedIfShared
	// OnEachNode is meant to run everywhere.
	OnEachNode
	// PromotableToReplicate runs alone, or replicates in a promotable clone.
	PromotableToReplicate
	// AlwaysPromotable works only in a promotable clone.
	AlwaysPromotable
)

// Timeouts are those that an agent advises, in seconds. Zero means no advice.
type Timeouts struct {
	Start, Stop, Promote, Demote, Notify, MigrateTo, MigrateFrom int
}

// Monitor is a recurring check that an agent advises, with its times in seconds.
type Monitor struct {
	Role              model.Role
	Interval, Timeout int
}

// Of returns what an agent declares. The result is never nil, and must not be
// changed. An agent is known by its class and type, and seldom by its provider.
func Of(agent model.Agent) *Spec {
	var table []Spec
	switch {
	case strings.EqualFold(agent.Class, "ocf"):
		table = resourceAgents
	case strings.EqualFold(agent.Class, "stonith"):
		table = fenceAgents
	}
	for i := range table {
		if s := &table[i]; string(s.Type) == agent.Type && (s.Provider == "" || s.Provider == agent.Provider) {
			return s
		}
	}
	return &unknown
}

var unknown Spec

// Known reports whether the agent is in the table.
func (s *Spec) Known() bool { return s.Type != "" }

// IsHANA reports whether the agent runs an SAP HANA database.
func (s *Spec) IsHANA() bool { return s.Type == SAPHana || s.Type == SAPHanaController }

// Promotes reports whether the agent has a promote action.
func (s *Spec) Promotes() bool { return s.Timeouts.Promote > 0 }

// Replicates reports whether the agent, with these parameters, works only in a
// promotable clone.
func (s *Spec) Replicates(params sched.Settings) bool {
	if s.Type == PgSQL {
		mode := params.Get("rep_mode")
		return mode == "sync" || mode == "async"
	}
	return s.Cloning == AlwaysPromotable
}

// Timeout returns the timeout that the agent advises for an action, or zero. For
// a monitor it is the shortest of those advised.
func (s *Spec) Timeout(action model.Action) model.Millis {
	for _, advice := range s.Timeouts.list() {
		if advice.action == action {
			return millis(advice.seconds)
		}
	}
	if action != model.Monitor || len(s.Monitors) == 0 {
		return 0
	}
	return millis(slices.MinFunc(s.Monitors, func(a, b Monitor) int { return a.Timeout - b.Timeout }).Timeout)
}

// Monitor returns the check that the agent advises for a role. Without advice the
// timeout is zero, and the interval a usual one. No two roles get one interval.
func (s *Spec) Monitor(role model.Role) (interval, timeout model.Millis) {
	general := Monitor{Interval: 30}
	for _, m := range s.Monitors {
		switch m.Role {
		case role:
			return millis(m.Interval), millis(m.Timeout)
		case "":
			general = m
		}
	}
	if role == model.Promoted {
		general.Interval--
	}
	return millis(general.Interval), millis(general.Timeout)
}

func millis(seconds int) model.Millis { return model.Millis(seconds) * 1000 }

type timeout struct {
	action  model.Action
	seconds int
}

func (t Timeouts) list() [7]timeout {
	return [...]timeout{
		{model.Start, t.Start}, {model.Stop, t.Stop}, {model.Promote, t.Promote}, {model.Demote, t.Demote},
		{model.Notify, t.Notify}, {model.MigrateTo, t.MigrateTo}, {model.MigrateFrom, t.MigrateFrom},
	}
}

// reload lists the parameters that an agent can reload or, with allBut, those
// that it cannot.
type reload struct {
	allBut bool
	names  []string
}

func only(names ...string) reload   { return reload{names: names} }
func allBut(names ...string) reload { return reload{allBut: true, names: names} }

// CanReload reports whether the agent takes up any change without a restart.
func (s *Spec) CanReload() bool { return s.reload.allBut || len(s.reload.names) > 0 }

// Reloads reports whether the agent takes up a change of a parameter while it
// runs. Any other change restarts the resource.
func (s *Spec) Reloads(parameter string) bool {
	return slices.Contains(s.reload.names, parameter) != s.reload.allBut
}

// IsERS reports whether the parameters of an SAPInstance make it the server that
// keeps a copy of the lock table.
func IsERS(params sched.Settings) bool { return value.IsTrue(params.Get("IS_ERS")) }

// InstanceSID returns the SAP system of an SAPInstance, in the case in which it
// is written.
func InstanceSID(params sched.Settings) string {
	sid, _, _ := strings.Cut(params.Get("InstanceName"), "_")
	return sid
}
