package perform

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// join is a host's entry into groups.
type join struct {
	// host is a name, or something that is not known. It is nil for the task's own.
	host            jinja.Value
	vars            files.Vars
	groups, parents jinja.List
	doubt           jinja.Doubt
}

var (
	hostArgs  = []string{"name", "hostname", "host"}
	groupArgs = []string{"groups", "group", "groupname"}
)

func (p *Performer) addHost(a *Attempt, it item) {
	host, hostBasis := p.arg(a, it, hostArgs...)
	groups, groupBasis := p.arg(a, it, groupArgs...)
	p.store.SecretGroups = p.store.SecretGroups || groupBasis.Secret
	if host == nil {
		host = jinja.NewUnknown("the host", "is not named")
	}
	if hostBasis.Weight == jinja.Open {
		host = &jinja.Unknown{Doubt: hostBasis.Doubt}
	}
	if hostBasis.Secret {
		host = jinja.NewUnknown("the host's name", "is made from a secret")
	}
	a.joins = append(a.joins, join{
		host: host, groups: names(widen(groups, groupBasis, a.Task.Arg(groupArgs...))), vars: p.freeze(a, it, append(hostArgs, groupArgs...)...),
		doubt: jinja.DoubtOf(host).Or(it.doubt).Or(hostBasis.Doubt).Or(groupBasis.Doubt),
	})
}

func (p *Performer) groupBy(a *Attempt, it item) {
	key, basis := p.arg(a, it, "key")
	if key == nil {
		return
	}
	doubt := it.doubt.Or(basis.Doubt)
	p.store.SecretGroups = p.store.SecretGroups || basis.Secret
	if undefined, ok := key.(jinja.Undefined); ok {
		p.needs(a.Task.Position, undefined.Name, doubt)
		basis.Doubt = jinja.DoubtOf(key)
	}
	if text, known := jinja.Text(key); known {
		key = jinja.Str(strings.ReplaceAll(text, " ", "-"))
	}
	parents, parentBasis := p.arg(a, it, "parents")
	groups, isWider := widen(key, basis, a.Task.Arg("key")).(jinja.List)
	if !isWider {
		groups = jinja.List{key}
	}
	a.joins = append(a.joins, join{groups: groups, parents: names(parents), doubt: doubt.Or(parentBasis.Doubt)})
}

// widen adds, to groups that rest on an assumption, whatever else their template could
// come to.
func widen(groups jinja.Value, basis jinja.Basis, raw jinja.Value) jinja.Value {
	_, unknown := groups.(*jinja.Unknown)
	if basis.Weight != jinja.Open || unknown {
		return groups
	}
	others := jinja.Sketch(cmp.Or(jinja.Source(raw), "{{}}"))
	others.Doubt = basis.Doubt
	if !jinja.IsKnown(groups) {
		return jinja.List{others}
	}
	return jinja.List{groups, others}
}

// meetMaker remembers which groups a task could make, whether or not it does.
func (p *Performer) meetMaker(task *playbook.Task) {
	if _, met := p.makers[task]; met {
		return
	}
	p.makers[task] = jinja.Matcher(writtenGroups(task))
}

// writtenGroups returns what the groups of a task could be, whatever its variables are.
func writtenGroups(task *playbook.Task) *jinja.Unknown {
	return jinja.Sketch(cmp.Or(jinja.Source(task.Arg(append([]string{"key"}, groupArgs...)...)), "{{}}"))
}

// supposeGroups records that a task which is not run may have put any host in its groups.
func (p *Performer) supposeGroups(task *playbook.Task, doubt jinja.Doubt) {
	var groups jinja.Value = writtenGroups(task)
	if draft := jinja.Draft(groups); !strings.Contains(draft, jinja.Hole) {
		groups = jinja.Str(draft)
	}
	for _, group := range names(groups) {
		p.store.Inventory.Suppose(inventory.AnyHost, group, task.Position, doubt)
	}
}

// CouldMake reports whether a task so far could have made a group, had the variables
// been others.
func (p *Performer) CouldMake(group string) bool {
	for _, matches := range p.makers {
		if matches(group) {
			return true
		}
	}
	return false
}

// forgoGroups remembers the groups that a slight assumption keeps a host out of.
func (p *Performer) forgoGroups(a *Attempt, it item, doubt jinja.Doubt) {
	if !a.Task.MakesGroups() {
		return
	}
	groups, _ := p.arg(a, it, append([]string{"key"}, groupArgs...)...)
	for _, group := range names(groups) {
		p.assumed[jinja.Draft(group)] = doubt
	}
}

// names reads a list of groups, or their names with commas between them.
func names(v jinja.Value) jinja.List {
	var list jinja.List
	if members, isList := jinja.Members(v); isList {
		for _, member := range members {
			name, basis := jinja.Unmark(member)
			for _, name := range names(name) {
				list = append(list, jinja.Mark(name, basis))
			}
		}
		return list
	}
	if v == nil || v == (jinja.None{}) {
		return nil
	}
	draft := jinja.Draft(v)
	if !jinja.IsKnown(v) && !strings.Contains(draft, ",") {
		return jinja.List{v}
	}
	for name := range strings.SplitSeq(draft, ",") {
		name = strings.TrimSpace(name)
		if strings.Contains(name, jinja.Hole) {
			sketch := jinja.Sketch(strings.ReplaceAll(name, jinja.Hole, "{{}}"))
			sketch.Doubt = jinja.DoubtOf(v)
			list = append(list, sketch)
		} else if name != "" {
			list = append(list, jinja.Str(name))
		}
	}
	return list
}

// enrol changes the inventory, or records that it may have changed.
func (p *Performer) enrol(a *Attempt, j join) error {
	host, err := p.joiner(a, j)
	if err != nil {
		return err
	}
	var parents []string
	for _, parent := range j.parents {
		if text, known := jinja.Text(parent); known {
			parents = append(parents, text)
		}
	}
	for _, member := range j.groups {
		group, basis := jinja.Unmark(member)
		doubt := jinja.DoubtOf(group).Or(j.doubt).Or(basis.Doubt)
		if doubt.Weight < jinja.Open && (doubt != byChange || !p.store.Inventory.IsGiven(jinja.Draft(group))) {
			err = p.admitTo(host, jinja.Draft(group), parents, doubt)
		} else {
			p.store.Inventory.Suppose(host, group, a.Task.Position, doubt)
			// Whatever the group is called, it is in its parents.
			err = p.enrol(a, join{host: j.host, groups: j.parents, doubt: j.doubt})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// joiner returns the host that joins, which add_host may have to create.
func (p *Performer) joiner(a *Attempt, j join) (int, error) {
	if j.host == nil {
		return a.Host, nil
	}
	name, known := jinja.Text(j.host)
	if known && j.doubt.Weight < jinja.Open {
		return p.store.Inventory.AddHost(name, j.vars)
	}
	id, exists := p.store.Inventory.Lookup(name)
	if !exists {
		return inventory.AnyHost, nil
	}
	for _, variable := range j.vars.Names() {
		p.store.Doubt(id, variable, j.doubt)
	}
	return id, nil
}

func (p *Performer) admitTo(host int, name string, parents []string, doubt jinja.Doubt) error {
	if doubt.Weight == jinja.Slight {
		p.assumed[name] = doubt
	}
	group, err := p.store.Inventory.Group(name, parents...)
	if err != nil {
		return err
	}
	return p.store.Inventory.Join(host, group)
}

// RelyOnGroups records the slight assumptions on which a pattern's groups rest.
func (p *Performer) RelyOnGroups(at model.Position, pattern inventory.Pattern) {
	for _, name := range pattern.Names() {
		p.Rely(at, p.assumed[name])
	}
}
