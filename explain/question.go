package explain

import (
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// About explains the resource with a name or, failing that, the node. Its error
// suggests names of both kinds.
func (e *Explainer) About(name string) (*Answer, error) {
	if err := e.ready(); err != nil {
		return nil, err
	}
	w, r := e.story.rest.w, e.story.find(name)
	switch {
	case w.NodeNamed(name) != nil && (r == nil || r.Is(sched.Connection) && !e.story.verdictOnResource(name).notable()):
		// A remote node shares its name with its connection, which is of
		// interest only while something is the matter with it.
		return e.Node(name)
	case r != nil:
		return e.Resource(name)
	}
	return nil, model.UnknownName(model.ResourceOrNodeName, name, slices.Concat(w.ResourceNames(), w.NodeNames()))
}

// Resource tells why a resource is stopped, is where it is, or is about to
// change. The name may be that of a primitive, a group, a clone, a bundle, or an
// instance such as "db:1".
func (e *Explainer) Resource(name string) (*Answer, error) {
	// A sweep asks this for each remote node, and it takes no trace.
	if e.story != nil && e.story.isFailedRemote(name) {
		a := e.answer(telling{verdict: verdict{Stopped, "is stopped", failedRemote(name)}, name: name, later: true})
		a.Resource = name
		return a, nil
	}
	r, _, err := e.subject(name, "")
	if err != nil {
		return nil, err
	}
	t := e.story.verdictOnResource(name)
	if t.state == Running || t.state == Starting || t.state == Moving {
		t.reasons = also(t.reasons, t.by.remarksOn(t.by.named[t.name][0])...)
	}
	a := e.answer(t)
	a.Resource = name
	if !e.story.merelyShrinks(r, t.state) {
		a.goal = goalFor(t.state, r.ConfigName, "")
	}
	return a, nil
}

// Placement tells why a resource is not on a node, or what happens to it there,
// with what its score for the node is made of.
func (e *Explainer) Placement(resource, node string) (*Answer, error) {
	subject, n, err := e.subject(resource, node)
	if err != nil {
		return nil, err
	}
	if n == nil {
		return nil, model.UnknownName(model.NodeName, node, nil)
	}
	t, r := e.story.verdictOnPlacement(resource, n.Name)
	n = t.by.w.NodeNamed(n.Name)
	a := e.answer(t)
	a.Resource, a.Node, a.goal = resource, n.Name, goalFor(t.state, subject.ConfigName, n.Name)
	if t.state == Moving && r.ActiveOn(n) {
		a.goal.aim = running // there, rather than where it is going
	}
	if r.Kind == sched.Group {
		r = r.Children[0] // which holds the scores that place the group
	}
	a.Score = t.by.score(r, n)
	return a, nil
}

// Promotion tells why a resource is promoted where it is, or nowhere. Given a
// node, which may be empty, it tells why it is or is not promoted there.
func (e *Explainer) Promotion(resource, node string) (*Answer, error) {
	r, n, err := e.subject(resource, node)
	if err != nil {
		return nil, err
	}
	if n != nil {
		node = n.Name
	}
	t := e.story.verdictOnRole(resource, node)
	a := e.answer(t)
	a.Resource, a.Node = resource, node
	if t.state == Unpromoted || t.state == Blocked || t.state == LeftToChance || t.state == RunningTwice || t.state == Stopped {
		a.goal = goal{aim: promoted, resource: r.ConfigName, node: node}
	}
	if instance := t.by.named[t.name][0]; t.name != r.ConfigName && node == "" && instance.PlannedNode() != nil {
		a.goal.node = hostOf(instance.PlannedNode()).Name
	}
	return a, nil
}

// Node tells why a node is fenced, or takes no resources.
func (e *Explainer) Node(name string) (*Answer, error) {
	if err := e.ready(); err != nil {
		return nil, err
	}
	d := e.story.rest
	if d.w.NodeNamed(name) == nil {
		d = e.story.diagnose(e.story.moments[0]) // a remote node that is no longer configured is known only at first
	}
	n, err := d.node(name)
	if err != nil {
		return nil, err
	}
	v := verdict{state: InUse}
	if d == e.story.rest {
		v = e.story.verdictOnTrouble(n)
	}
	if !v.notable() {
		v = d.verdictOnNode(n)
	}
	a := e.answer(telling{verdict: v, name: n.Name})
	a.Node = n.Name
	aims := map[State]aim{Unavailable: available, Idle: used, Blocked: fenceable}
	a.goal = goal{aim: aims[a.State], node: n.Name}
	return a, nil
}

// Score returns what the last score that crm_simulate -s prints for a resource
// and a node is made of, or nil if it prints none. The configured name of
// something cloned stands for its first instance. In a course, the score is that of
// the transition that [Explainer.Placement] tells of.
func (e *Explainer) Score(resource, node string) (*Score, error) {
	_, n, err := e.subject(resource, node)
	if err != nil {
		return nil, err
	}
	if n == nil {
		return nil, model.UnknownName(model.NodeName, node, nil)
	}
	d, name := e.story.placing(resource, n.Name)
	return d.score(d.named[name][0], d.w.NodeNamed(n.Name)), nil
}

// subject finds the resource that a question names and, unless its name is empty, the node.
func (e *Explainer) subject(resource, node string) (r *sched.Resource, n *sched.Node, err error) {
	if err := e.ready(); err != nil {
		return nil, nil, err
	}
	r = e.story.find(resource)
	if r == nil {
		return nil, nil, e.story.rest.unknownResource(resource)
	}
	if node != "" {
		n, err = e.story.rest.node(node)
	}
	return r, n, err
}

// inTheEnd begins a summary that tells of a later state than the one that was given.
const inTheEnd = "In the end, "

func (e *Explainer) answer(t telling) *Answer {
	defer e.story.forgetPartial()
	if t.later {
		return answerOf(inTheEnd+t.name, t.verdict, e.story.all)
	}
	return answerOf(t.name, t.verdict, e.story.all)
}
