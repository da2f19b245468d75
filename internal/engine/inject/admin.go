package inject

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// injector applies the events that an administrator causes.
type injector struct {
	*journal.Journal
	before *state.World
}

func (in injector) administer(event model.Event) error {
	switch e := event.(type) {
	case model.NodeShutdown:
		return in.shutDown(e.Node)
	case model.NodeStandby:
		return in.setAttribute(e.Node, "standby", "on", true)
	case model.NodeUnstandby:
		return in.setAttribute(e.Node, "standby", "off", true)
	case model.NodeMaintenance:
		return in.setAttribute(e.Node, "maintenance", "true", true)
	case model.NodeEndMaintenance:
		return in.setAttribute(e.Node, "maintenance", "false", true)
	case model.SetNodeAttribute:
		return in.setAttribute(e.Node, e.Name, e.Value, false)
	case model.ResourceDisable:
		return in.setMeta(e.Resource, model.TargetRole(model.Stopped))
	case model.ResourceEnable:
		return in.setMeta(e.Resource, model.TargetRole(model.Started))
	case model.ResourceMaintenance:
		return in.setMeta(e.Resource, model.Pair("maintenance", "true"))
	case model.ResourceEndMaintenance:
		return in.setMeta(e.Resource, model.Pair("maintenance", "false"))
	case model.ResourceMove:
		return in.move(e)
	case model.ResourceBan:
		return in.ban(e)
	case model.ResourceClear:
		return in.clear(e)
	case model.ResourceCleanup:
		return in.cleanUp(e)
	case model.SetParameter:
		return in.setParameter(e)
	case model.TimePasses:
		if e.Duration < 0 {
			return errors.New("time cannot pass backwards")
		}
		return nil // the caller keeps the clock
	}
	return needsLiveCluster(event)
}

func needsLiveCluster(event model.Event) error {
	return fmt.Errorf("one transition cannot show what happens if %s: use whatif.Settle", event)
}

// shutDown has a node ask to leave, as its Pacemaker does when it is told to stop.
func (in injector) shutDown(name string) error {
	n, err := nodeNamed(in.before, name)
	if err != nil || !n.Is(sched.Online) {
		return err
	}
	open, err := in.Node(n.Name, n.UUID)
	if err == nil {
		open.SetAttribute(vocab.Shutdown, strconv.FormatInt(max(in.Stamp, 1), 10))
	}
	return err
}

// Later returns the time after a while has passed. Simulated history is stamped a
// second later for each transition, so it may be a little ahead of the clock. The
// while then counts from the stamp, or a timeout of that length would not expire.
func Later(now time.Time, stamp int64, while time.Duration) time.Time {
	const greatestLead = 300
	if lead := stamp - now.Unix(); 0 < lead && lead <= greatestLead {
		while += time.Duration(lead) * time.Second
	}
	return now.Add(while)
}

// setAttribute leaves a node one value for an attribute. Unless it is to be
// permanent, a transient one stays transient.
func (in injector) setAttribute(node, name, text string, permanent bool) error {
	n, err := nodeNamed(in.before, node)
	if err != nil {
		return err
	}
	if name == "" {
		return fmt.Errorf("the attribute of %s needs a name", node)
	}
	named := func(a model.Attr) bool { return a.Name == name }
	if s := in.stateOf(n); s != nil && edit.Has(s.Attributes, named) {
		open, err := in.Node(n.Name, n.UUID)
		if err != nil {
			return err
		}
		if !permanent && text != "" {
			open.SetAttribute(name, text)
			return nil
		}
		open.RemoveAttributes(named)
	}
	in.Reconfigure(edit.NodeAttribute(in.Cluster, n.Name, name, text))
	return nil
}

func (in injector) stateOf(n *sched.Node) *model.NodeState {
	states := in.Cluster.Status.Nodes
	if i := slices.IndexFunc(states, func(s model.NodeState) bool { return s.Name == n.Name }); i >= 0 {
		return &states[i]
	}
	return nil
}

// setMeta sets a meta-attribute of a resource and all within it. Done to all that
// a clone holds, it is done to that.
func (in injector) setMeta(id string, attr model.Attr) error {
	r, err := configured(in.before, id)
	if err != nil {
		return err
	}
	if r.Parent == r.Top() && r.Parent.Kind == sched.Clone {
		r = r.Parent
	}
	in.Reconfigure(edit.MetaThroughout(in.Cluster, r.ConfigName, attr.Name, attr.Value))
	return nil
}

func banID(resource, node string) string { return xmlid.Sanitize(vocab.BanID(resource, node)) }

func (in injector) move(e model.ResourceMove) error {
	r, err := placed(in.before, e.Resource)
	if err != nil {
		return err
	}
	if e.Node == "" {
		return in.ban(model.ResourceBan{Resource: e.Resource, Promoted: promotable(r)})
	}
	n, err := nodeNamed(in.before, e.Node)
	if err != nil {
		return err
	}
	if now, _ := soleNode(r, promotable(r)); now == n {
		message := "it is on " + n.Name + " already, so moving it there adds no constraint"
		in.Warnings = append(in.Warnings, model.Warning{Kind: model.Ignored, Element: e.Resource, Message: message})
		return nil
	}
	role := model.Started
	if promotable(r) {
		role = model.Promoted
	}
	in.Reconfigure(edit.AddConstraint(edit.RemoveConstraint(in.Cluster, banID(r.ConfigName, n.Name)), &model.Location{
		ID: vocab.MoveID(r.ConfigName), Resource: r.ConfigName, Role: role, Node: n.Name, Score: model.Infinity,
	}))
	return nil
}

func (in injector) ban(e model.ResourceBan) error {
	r, err := placed(in.before, e.Resource)
	if err != nil {
		return err
	}
	var n *sched.Node
	switch {
	case e.Promoted && !promotable(r):
		err = fmt.Errorf("%s is not promotable", e.Resource)
	case e.Node == "":
		n, err = soleNode(r, promotable(r))
	default:
		n, err = nodeNamed(in.before, e.Node)
	}
	if err != nil {
		return err
	}
	role := model.Started
	if e.Promoted {
		role = model.Promoted
	}
	in.Reconfigure(edit.AddConstraint(in.Cluster, &model.Location{
		ID: banID(r.ConfigName, n.Name), Resource: r.ConfigName, Role: role, Node: n.Name, Score: -model.Infinity,
	}))
	return nil
}

func (in injector) clear(e model.ResourceClear) error {
	r, err := placed(in.before, e.Resource)
	if err == nil && e.Node != "" {
		_, err = nodeNamed(in.before, e.Node)
	}
	if err != nil {
		return err
	}
	in.Reconfigure(edit.RemoveConstraints(in.Cluster, func(c model.Constraint) bool {
		l, ok := c.(*model.Location)
		return ok && (l.Resource == r.ConfigName || l.Resource == e.Resource) &&
			vocab.IsClearable(l.ID) &&
			(e.Node == "" || rule.IsAbout(l, e.Node))
	}))
	return nil
}
