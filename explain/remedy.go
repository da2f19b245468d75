package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// remedy is an [Edit] that has yet to be tried, as a change to the configuration
// or as events.
//
// None is proposed that could destroy data: turning fencing off, ignoring quorum,
// setting a promotion score, or freeing a resource from what it must run with.
type remedy struct {
	Edit
	cost   cost
	change func(*model.Cluster) *model.Cluster
	events []model.Event
}

// cost is how reluctant an administrator would be to make a change.
type cost int

const (
	// mending undoes a slip or a leftover.
	mending cost = 2
	// routine is what is done to a cluster every day.
	routine cost = 3
	// drastic goes against what the configuration evidently means.
	drastic cost = 7
)

func propose(c cost, format string, args ...any) remedy {
	return remedy{Edit: Edit{Description: fmt.Sprintf(format, args...)}, cost: c}
}

func (r remedy) pcs(words ...string) remedy {
	r.Pcs = append(slices.Clip(r.Pcs), command("pcs", words))
	return r
}

func (r remedy) crm(words ...string) remedy {
	r.Crm = append(slices.Clip(r.Crm), command("crm", words))
	return r
}

func (r remedy) by(change func(*model.Cluster) *model.Cluster) remedy {
	r.change = change
	return r
}

func (r remedy) as(events ...model.Event) remedy {
	r.events = append(slices.Clip(r.events), events...)
	return r
}

// command quotes words for a POSIX shell.
func command(program string, words []string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:.,/@%"
	for _, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		program += " " + word
	}
	return program
}

// pcsNoun returns the pcs command that handles a resource.
func (e *Explainer) pcsNoun(id string) string {
	if found := e.named[id]; found != nil && found[0].Is(sched.FenceDevice) {
		return "stonith"
	}
	return "resource"
}

func (e *Explainer) setMeta(id, name, value string) remedy {
	return propose(routine, "set %s=%s on %s", name, value, id).
		pcs(e.pcsNoun(id), "meta", id, name+"="+value).crm("resource", "meta", id, "set", name, value).
		by(func(c *model.Cluster) *model.Cluster { return edit.Meta(c, id, name, value) })
}

// override gives r a meta-attribute in place of the one it has from a source.
func (e *Explainer) override(r *sched.Resource, from source, name, value string) []remedy {
	switch {
	case from.id != "" && !from.template:
		return []remedy{e.setMeta(from.id, name, value)}
	case e.definition(r) != nil:
		return []remedy{e.setMeta(r.ConfigName, name, value)}
	}
	return nil
}

func (e *Explainer) enable(r *sched.Resource, from source) []remedy {
	if from.id == "" || from.template || e.w.Def(r).TargetRole != sched.Stopped {
		return e.override(r, from, "target-role", string(model.Started))
	}
	return []remedy{propose(mending, "enable %s", from.id).pcs(e.pcsNoun(from.id), "enable", from.id).crm("resource", "start", from.id).
		by(func(c *model.Cluster) *model.Cluster { return edit.Meta(c, from.id, "target-role", "") })}
}

func flipOption(name, value string) []remedy {
	opposite := strconv.FormatBool(!model.Bool(value).Or(false))
	return []remedy{propose(routine, "set %s=%s", name, opposite).
		pcs("property", "set", name+"="+opposite).crm("configure", "property", name+"="+opposite).
		by(func(c *model.Cluster) *model.Cluster { return edit.Option(c, name, opposite) })}
}

func (e *Explainer) raiseLimit(collective *sched.Resource, limit int) []remedy {
	if collective.Top().Kind != sched.Clone {
		return nil
	}
	r := e.setMeta(collective.Name, "clone-max", strconv.Itoa(limit))
	r.cost = drastic
	return []remedy{r}
}

func (e *Explainer) cleanUp(r *sched.Resource, nodes []*sched.Node) []remedy {
	id := r.ConfigName
	if e.definition(r) == nil {
		id = cmp.Or(r.Launcher, r).Top().ConfigName
	}
	fix := propose(mending, "repair what made %s fail, and then clean its failures up", id)
	if len(nodes) > 1 {
		return []remedy{fix.pcs(e.pcsNoun(id), "cleanup", id).crm("resource", "cleanup", id).as(model.ResourceCleanup{Resource: id})}
	}
	node := nodes[0].Name
	return []remedy{fix.pcs(e.pcsNoun(id), "cleanup", id, "node="+node).crm("resource", "cleanup", id, node).
		as(model.ResourceCleanup{Resource: id, Node: node})}
}

func grantTicket(c sched.Cause) []remedy {
	if c.Kind == model.CauseTicketStandby {
		fix := propose(routine, "end the standby of ticket %s", c.Value).as(model.TicketActivate{Ticket: c.Value})
		fix.Pcs = []string{command("crm_ticket", []string{"--ticket", c.Value, "--activate"})}
		fix.Crm = fix.Pcs
		return []remedy{fix}
	}
	return []remedy{propose(drastic, "grant ticket %s, if no other site holds it", c.Value).
		pcs("booth", "ticket", "grant", c.Value).crm("site", "ticket", "grant", c.Value).as(model.TicketGrant{Ticket: c.Value})}
}

// each proposes a remedy for each of the first few nodes.
func each(nodes []*sched.Node, propose func(*sched.Node) remedy) (remedies []remedy) {
	for _, n := range nodes[:min(len(nodes), 3)] {
		remedies = append(remedies, propose(n))
	}
	return remedies
}

func leaveMode(attribute string, nodes []*sched.Node) []remedy {
	return each(nodes, func(n *sched.Node) remedy {
		fix := propose(routine, "take %s out of %s", n.Name, attribute).pcs("node", "un"+attribute, n.Name)
		if attribute == "standby" {
			return fix.crm("node", "online", n.Name).as(model.NodeUnstandby{Node: n.Name})
		}
		return fix.crm("node", "ready", n.Name).as(model.NodeEndMaintenance{Node: n.Name})
	})
}

func start(nodes ...*sched.Node) remedy {
	words := append([]string{"cluster", "start"}, config.Names(nodes)...)
	fix := propose(routine, "bring %s back into the cluster", listNodes(nodes)).pcs(words...).crm(words...)
	for _, n := range nodes {
		fix = fix.as(model.NodeUp{Node: n.Name})
	}
	return fix
}

func startNodes(nodes []*sched.Node) []remedy {
	return each(only(nodes, func(n *sched.Node) bool { return !n.Is(sched.Remote) }), func(n *sched.Node) remedy { return start(n) })
}

// regainQuorum starts enough nodes for a majority.
func regainQuorum(members, absent []*sched.Node) []remedy {
	lacking := len(members)/2 + 1 - (len(members) - len(absent))
	if lacking < 1 {
		return nil // the votes are not what they seem
	}
	return []remedy{start(absent[:lacking]...).as(model.Quorum{Present: true})}
}

// renameDemand corrects the name of a demand, if to is not empty.
func renameDemand(r *sched.Resource, from, to string) []remedy {
	if to == "" {
		return nil
	}
	id, amount := r.ConfigName, r.Utilization.Get(from)
	return []remedy{propose(mending, "rename the utilization %s of %s to %s", from, id, to).
		pcs("resource", "utilization", id, from+"=", to+"="+amount).
		crm("resource", "utilization", id, "delete", from).crm("resource", "utilization", id, "set", to, amount).
		by(func(c *model.Cluster) *model.Cluster {
			return edit.Resource(c, id, func(r model.Resource) {
				if p, ok := r.(*model.Primitive); ok {
					p.Utilization = edit.Setting(edit.Setting(p.Utilization, from, ""), to, amount)
				}
			})
		})}
}

// addCapacity gives a node what r lacks there, the node that lacks least first.
func addCapacity(f influence, r *sched.Resource) []remedy {
	name, nodes := f.cause().Name, f.nodes()
	shortfall := func(n *sched.Node) int { return demand(r, name) - amountOf(f.on(n).Cause.Value) }
	nodes = only(nodes, func(n *sched.Node) bool { return shortfall(n) > 0 })
	slices.SortStableFunc(nodes, func(a, b *sched.Node) int { return cmp.Compare(shortfall(a), shortfall(b)) })
	return each(nodes, func(n *sched.Node) remedy {
		amount := strconv.Itoa(amountOf(cmp.Or(n.Utilization.Get(name), "0")) + shortfall(n))
		return propose(drastic, "raise the capacity %s of %s to %s, if it has that much", name, n.Name, amount).
			pcs("node", "utilization", n.Name, name+"="+amount).crm("node", "utilization", n.Name, "set", name, amount).
			by(func(c *model.Cluster) *model.Cluster {
				return edit.Node(c, n.Name, func(n *model.Node) { n.Utilization = edit.Setting(n.Utilization, name, amount) })
			})
	})
}
