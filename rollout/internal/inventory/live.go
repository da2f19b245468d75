package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
)

// Live is an inventory during one run, whose tasks may add hosts and groups. It is
// for one goroutine.
type Live struct {
	Inventory
	// Version changes whenever a host, a group or a membership is added.
	Version int

	// declared is the inventory as its files have it.
	declared *Inventory
	// implicit is the id of the local host that no group holds, or -1.
	implicit int
	guesses  []*Guess
	// joined holds the hosts of the groups that tasks have added to, and regrouped
	// all those that they have put in one.
	joined    map[int]*hostSet
	regrouped hostSet

	// These are worked out when they are needed, and dropped at any change.
	members  map[int][]int
	listedIn [][]int // by host
	parents  [][]int // by group
}

// Start returns a copy of the inventory for a run to change.
func (inv *Inventory) Start() *Live {
	l := &Live{Inventory: *inv, declared: inv, implicit: -1, joined: map[int]*hostSet{}}
	l.Hosts, l.groups = slices.Clip(inv.Hosts), slices.Clone(inv.groups)
	l.hostIDs, l.groupIDs, l.hostVars = maps.Clone(inv.hostIDs), maps.Clone(inv.groupIDs), maps.Clone(inv.hostVars)
	if len(l.groups) == 0 {
		l.Inventory = *newInventory()
	}
	for id := range inv.groups {
		g := &l.groups[id]
		g.hosts, g.children = slices.Clip(g.hosts), slices.Clip(g.children)
	}
	return l
}

func (l *Live) changed() {
	l.Version++
	l.members, l.listedIn, l.parents = nil, nil, nil
}

// Lookup finds a host by name. The names of the local host stand for each other,
// and for an implicit host if the inventory has neither.
func (l *Live) Lookup(name string) (id int, ok bool) {
	if id, ok := l.hostIDs[name]; ok || !isLocal(name) {
		return id, ok
	}
	if id := slices.IndexFunc(l.Hosts, isLocal); id >= 0 {
		return id, true
	}
	l.implicit = len(l.Hosts)
	l.Hosts = append(l.Hosts, name)
	l.listedIn = nil
	return l.implicit, true
}

func isLocal(name string) bool { return name == "localhost" || name == "127.0.0.1" }

// SameHost reports whether two names mean one host.
func SameHost(a, b string) bool { return a == b || isLocal(a) && isLocal(b) }

// IsImplicit reports whether a host is the local one that the inventory lacks.
func (l *Live) IsImplicit(host int) bool { return host == l.implicit }

// AddHost returns the id of a host, which it creates if need be, and gives it
// variables.
func (l *Live) AddHost(name string, vars files.Vars) (int, error) {
	name = withoutPort(name)
	id, known := l.hostIDs[name]
	if l.implicit >= 0 && l.Hosts[l.implicit] == name {
		l.hostIDs[name], l.implicit = l.implicit, -1
	}
	if !known {
		if err := l.addHost(all, name); err != nil {
			return 0, err
		}
		id = l.hostIDs[name]
		l.changed()
	}
	if !vars.IsEmpty() {
		l.hostVars[id] = append(slices.Clip(l.hostVars[id]), vars)
		l.Version++
	}
	return id, nil
}

// Group returns the id of a group. It creates it, and its parents, if need be.
func (l *Live) Group(name string, parents ...string) (int, error) {
	id, exists := l.groupIDs[name]
	if !exists {
		created, err := l.group(name)
		if err != nil {
			return 0, err
		}
		id = created
		l.attach(all, id, model.Position{})
		l.changed()
	}
	for _, name := range parents {
		parent, err := l.Group(name)
		if err != nil {
			return 0, err
		}
		if slices.ContainsFunc(l.groups[parent].children, func(c child) bool { return c.id == id }) {
			continue
		}
		if slices.Contains(l.descendants(id), parent) {
			return 0, fmt.Errorf("group %q would contain itself", name)
		}
		l.attach(parent, id, model.Position{})
		l.changed()
	}
	return id, nil
}

// Join appends a host to a group.
func (l *Live) Join(host, group int) error {
	held := l.joined[group]
	if held == nil {
		held = &hostSet{}
		held.add(l.groups[group].hosts...)
		l.joined[group] = held
	}
	if held.has(host) {
		return nil
	}
	held.add(host)
	if host == l.implicit {
		l.hostIDs[l.Hosts[host]], l.implicit = host, -1
	}
	if group > ungrouped {
		l.regrouped.add(host)
	}
	l.changed()
	return l.addHost(group, l.Hosts[host])
}

// descendants returns a group and all those below it, breadth first.
func (inv *Inventory) descendants(group int) []int {
	if len(inv.groups[group].children) == 0 {
		return []int{group}
	}
	queue, seen := []int{group}, map[int]bool{group: true}
	for i := 0; i < len(queue); i++ {
		for _, c := range inv.groups[queue[i]].children {
			if !seen[c.id] {
				seen[c.id] = true
				queue = append(queue, c.id)
			}
		}
	}
	return queue
}

// membersOf returns a group's own hosts, then its children's own, and so on.
func (l *Live) membersOf(group int) []int {
	if hosts, ok := l.members[group]; ok {
		return hosts
	}
	var set hostSet
	for _, id := range l.descendants(group) {
		set.add(l.groups[id].hosts...)
	}
	if group == ungrouped { // A host that leaves it keeps its place in "all".
		set.ids = slices.DeleteFunc(set.ids, l.regrouped.has)
	}
	if l.members == nil {
		l.members = map[int][]int{}
	}
	l.members[group] = set.ids
	return set.ids
}

// GroupNames returns the names of the groups, in order of creation.
func (l *Live) GroupNames() []string { return l.groupNames() }

// Ancestry is a group that holds a host, and the variables that the inventory's
// files give it.
type Ancestry struct {
	Name string
	Vars files.Vars
}

// GroupsOf returns the groups of a host, at any depth, from the one whose variables
// are weakest, which is "all".
func (l *Live) GroupsOf(host int) []Ancestry {
	l.index()
	depths := map[int]int{all: 0}
	var depth func(group int) int
	depth = func(group int) int {
		if _, known := depths[group]; !known {
			deepest := 0
			for _, parent := range l.parents[group] {
				deepest = max(deepest, depth(parent))
			}
			depths[group] = deepest + 1
		}
		return depths[group]
	}
	for _, group := range l.listedIn[host] {
		depth(group)
	}
	ids := slices.SortedFunc(maps.Keys(depths), func(a, b int) int {
		return cmp.Or(cmp.Compare(depths[a], depths[b]), cmp.Compare(l.priority(a), l.priority(b)), cmp.Compare(l.groups[a].name, l.groups[b].name))
	})
	groups := make([]Ancestry, len(ids))
	for i, id := range ids {
		groups[i] = Ancestry{l.groups[id].name, l.groups[id].vars}
	}
	return groups
}

func (l *Live) priority(group int) jinja.Int {
	if priority, ok := l.groups[group].vars.Values["ansible_group_priority"].(jinja.Int); ok {
		return priority
	}
	return 1
}

func (l *Live) index() {
	if l.listedIn != nil {
		return
	}
	l.listedIn, l.parents = make([][]int, len(l.Hosts)), make([][]int, len(l.groups))
	for id, g := range l.groups {
		for _, host := range g.hosts {
			if id != ungrouped || !l.regrouped.has(host) {
				l.listedIn[host] = append(l.listedIn[host], id)
			}
		}
		for _, c := range g.children {
			l.parents[c.id] = append(l.parents[c.id], id)
		}
	}
}

// VarsOf returns the variables that the files and add_host give a host, weakest first.
func (l *Live) VarsOf(host int) []files.Vars { return l.hostVars[host] }

// hostSet keeps hosts in the order in which they were first added.
type hostSet struct {
	ids  []int
	held []bool
}

func (set *hostSet) has(id int) bool { return id < len(set.held) && set.held[id] }

func (set *hostSet) add(ids ...int) {
	for _, id := range ids {
		if id >= len(set.held) {
			set.held = append(set.held, make([]bool, id+1-len(set.held))...)
		}
		if !set.held[id] {
			set.held[id] = true
			set.ids = append(set.ids, id)
		}
	}
}
