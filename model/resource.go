package model

// Resource is a [*Primitive], [*Group], [*Clone] or [*Bundle].
type Resource interface {
	// ResourceID returns the ID field.
	ResourceID() string
	isResource()
}

// Primitive is one service, run by an agent.
type Primitive struct {
	ID    string `json:"id"`
	Agent Agent  `json:"agent,omitzero"`
	// Template names an entry of [Cluster.Templates], in place of an agent.
	Template    string `json:"template,omitempty"`
	Description string `json:"description,omitempty"`
	// Params are passed to the agent; Meta is read by the scheduler.
	Params Sets `json:"params,omitempty"`
	Meta   Sets `json:"meta,omitempty"`
	// Utilization is how much of a node's capacity the primitive takes.
	Utilization Sets        `json:"utilization,omitempty"`
	Operations  []Operation `json:"operations,omitempty"`
	// OperationsID lets other primitives share the list of operations.
	OperationsID string `json:"operations_id,omitempty"`
	// OperationsRef marks Operations as a copy of the list that is defined
	// elsewhere under the same OperationsID.
	OperationsRef bool `json:"operations_ref,omitempty"`
}

// Group is a list of primitives that run on one node and start in order.
type Group struct {
	ID          string      `json:"id"`
	Description string      `json:"description,omitempty"`
	Params      Sets        `json:"params,omitempty"`
	Meta        Sets        `json:"meta,omitempty"`
	Members     []Primitive `json:"members"`
}

// Clone runs several instances of a primitive or a group. With the
// meta-attribute [Promotable] it is what older releases call a master/slave set.
type Clone struct {
	ID          string `json:"id"`
	Description string `json:"description,omitempty"`
	Params      Sets   `json:"params,omitempty"`
	Meta        Sets   `json:"meta,omitempty"`
	// Of is the *Primitive or *Group that is cloned.
	Of Resource `json:"of"`
}

// ResourceID implements [Resource].
func (p *Primitive) ResourceID() string { return p.ID }

// ResourceID implements [Resource].
func (g *Group) ResourceID() string { return g.ID }

// ResourceID implements [Resource].
func (c *Clone) ResourceID() string { return c.ID }

func (*Primitive) isResource() {}
func (*Group) isResource()     {}
func (*Clone) isResource()     {}

// Agent identifies the program that manages a primitive.
type Agent struct {
	Class string `json:"class"`
	// Provider is used only by the class "ocf".
	Provider string `json:"provider,omitempty"`
	Type     string `json:"type"`
}

// OCF returns an Open Cluster Framework agent, such as OCF("heartbeat", "IPaddr2").
func OCF(provider, name string) Agent { return Agent{Class: "ocf", Provider: provider, Type: name} }

// Systemd returns the agent of a systemd unit.
func Systemd(unit string) Agent { return Agent{Class: "systemd", Type: unit} }

// Stonith returns a fence agent, such as Stonith("fence_ipmilan").
func Stonith(name string) Agent { return Agent{Class: "stonith", Type: name} }

// String returns "class:provider:type", or "class:type" without a provider.
func (a Agent) String() string {
	if a.Provider == "" {
		return a.Class + ":" + a.Type
	}
	return a.Class + ":" + a.Provider + ":" + a.Type
}

// Operation configures one action of a primitive. With an interval, the action
// recurs. Times are text, such as "10s".
type Operation struct {
	ID             string `json:"id,omitempty"`
	Name           Action `json:"name"`
	Interval       string `json:"interval,omitempty"`
	Timeout        string `json:"timeout,omitempty"`
	Role           Role   `json:"role,omitempty"`
	OnFail         OnFail `json:"on_fail,omitempty"`
	Enabled        Bool   `json:"enabled,omitempty"`
	RecordPending  Bool   `json:"record_pending,omitempty"`
	StartDelay     string `json:"start_delay,omitempty"`
	IntervalOrigin string `json:"interval_origin,omitempty"`
	Description    string `json:"description,omitempty"`
	Params         Sets   `json:"params,omitempty"`
	Meta           Sets   `json:"meta,omitempty"`
}

// OnFail is what the cluster does when an operation fails.
type OnFail string

// The responses to a failure.
const (
	OnFailIgnore           OnFail = "ignore"
	OnFailDemote           OnFail = "demote"
	OnFailRestart          OnFail = "restart"
	OnFailRestartContainer OnFail = "restart-container"
	OnFailBlock            OnFail = "block"
	OnFailStop             OnFail = "stop"
	OnFailStandby          OnFail = "standby"
	OnFailFence            OnFail = "fence"
)
