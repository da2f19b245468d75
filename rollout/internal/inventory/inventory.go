// Package inventory reads Ansible's static inventories and selects hosts from
// them by pattern, in the order Ansible does.
package inventory

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
)

const (
	// MaxHosts is the most hosts in an inventory, with its ranges expanded.
	MaxHosts = 100_000
	// MaxGroups is the most groups in an inventory.
	MaxGroups = 20_000
	// MaxListings is the most times that hosts may be listed, over all groups.
	MaxListings = 2_000_000
)

// The groups that always exist.
const (
	all = iota
	ungrouped
)

// Inventory is a set of hosts and groups. A host's id is its index in Hosts. Only a
// [Live] inventory changes once it is read.
type Inventory struct {
	// Hosts holds the names in order of first appearance.
	Hosts []string
	// Dirs are the folders in which group_vars and host_vars may lie.
	Dirs []files.Dir
	// Skipped holds an error for each source in a folder that would have to be run.
	Skipped []*model.ReadError

	groups   []group // in order of creation
	hostIDs  map[string]int
	groupIDs map[string]int
	// hostVars holds, for the hosts that have any, the variables of each listing.
	hostVars map[int][]files.Vars
	listings int
}

type group struct {
	name     string
	hosts    []int // may repeat a host
	children []child
	vars     files.Vars
}

// child is a group's listing under a parent.
type child struct {
	id     int
	listed model.Position
}

// Of returns an inventory of ungrouped hosts, whose names it takes as they are.
func Of(hosts []string) (*Inventory, error) {
	inv := newInventory()
	for _, name := range hosts {
		if err := inv.addHost(ungrouped, name); err != nil {
			return nil, err
		}
	}
	return inv, inv.finish()
}

func newInventory() *Inventory {
	return &Inventory{
		groups:   []group{all: {name: "all", children: []child{{id: ungrouped}}}, ungrouped: {name: "ungrouped"}},
		hostIDs:  map[string]int{},
		groupIDs: map[string]int{"all": all, "ungrouped": ungrouped},
		hostVars: map[int][]files.Vars{},
	}
}

// group returns the id of a group, which it creates if need be.
func (inv *Inventory) group(name string) (int, error) {
	if id, ok := inv.groupIDs[name]; ok {
		return id, nil
	}
	if len(inv.groups) == MaxGroups {
		return 0, fmt.Errorf("more than the limit of %d groups", MaxGroups)
	}
	inv.groupIDs[name] = len(inv.groups)
	inv.groups = append(inv.groups, group{name: name})
	return len(inv.groups) - 1, nil
}

func (inv *Inventory) attach(parent, id int, listed model.Position) {
	inv.groups[parent].children = append(inv.groups[parent].children, child{id, listed})
}

// addHosts lists the hosts of an entry such as "web[1:3]:22" in a group.
func (inv *Inventory) addHosts(group int, entry string, vars files.Vars) error {
	names, err := expand(withoutPort(entry))
	if err != nil {
		return fmt.Errorf("host %.80q: %w", entry, err)
	}
	for _, name := range names {
		if err := inv.addHost(group, name); err != nil {
			return err
		}
		if id := inv.hostIDs[name]; !vars.IsEmpty() {
			inv.hostVars[id] = append(inv.hostVars[id], vars)
		}
	}
	return nil
}

func (inv *Inventory) addHost(group int, name string) error {
	inv.listings++
	if inv.listings > MaxListings {
		return fmt.Errorf("hosts are listed more than the limit of %d times", MaxListings)
	}
	id, ok := inv.hostIDs[name]
	if !ok {
		id = len(inv.Hosts)
		if id == MaxHosts {
			return errTooManyHosts()
		}
		inv.hostIDs[name] = id
		inv.Hosts = append(inv.Hosts, name)
	}
	inv.groups[group].hosts = append(inv.groups[group].hosts, id)
	return nil
}

func errTooManyHosts() error { return fmt.Errorf("more than the limit of %d hosts", MaxHosts) }

// finish hangs the groups without a parent under "all", and leaves in
// "ungrouped" exactly the hosts of no other group.
func (inv *Inventory) finish() error {
	hasParent := make([]bool, len(inv.groups))
	grouped := make([]bool, len(inv.Hosts))
	for id, g := range inv.groups {
		for _, c := range g.children {
			if c.id == all {
				return errorAt(c.listed, errors.New(`"all" cannot be the child of a group`))
			}
			hasParent[c.id] = true
		}
		for _, host := range g.hosts {
			grouped[host] = grouped[host] || id > ungrouped
		}
	}
	for id := ungrouped; id < len(inv.groups); id++ {
		if !hasParent[id] {
			inv.attach(all, id, model.Position{})
		}
	}
	loose := inv.groups[ungrouped].hosts
	for host := range inv.Hosts {
		loose = append(loose, host)
	}
	inv.groups[ungrouped].hosts = slices.DeleteFunc(loose, func(host int) bool { return grouped[host] })
	return inv.checkCycles()
}

func (inv *Inventory) checkCycles() error {
	open, done := make([]bool, len(inv.groups)), make([]bool, len(inv.groups))
	var visit func(id int) error
	visit = func(id int) error {
		if done[id] {
			return nil
		}
		open[id] = true
		for _, c := range inv.groups[id].children {
			if open[c.id] {
				return errorAt(c.listed, fmt.Errorf("group %q would contain itself", inv.groups[c.id].name))
			}
			if err := visit(c.id); err != nil {
				return err
			}
		}
		open[id], done[id] = false, true
		return nil
	}
	for id := range inv.groups {
		if err := visit(id); err != nil {
			return err
		}
	}
	return nil
}

func (inv *Inventory) groupNames() []string {
	names := make([]string, len(inv.groups))
	for id, g := range inv.groups {
		names[id] = g.name
	}
	return names
}

func errorAt(place model.Position, err error) error {
	return &model.ReadError{Position: place, Err: err}
}
