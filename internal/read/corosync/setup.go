package corosync

import (
	"strconv"

	"github.com/pacesim/pacesim/model"
)

// Tool is a program that writes corosync.conf.
type Tool int

// The tools.
const (
	Pcs Tool = iota
	Crm
)

// Setup collects what the commands of a tool say of membership. Its zero value knows nothing.
type Setup struct {
	settings reader
	tool     Tool
	// known says that there are settings, and whole that no command that made them is missing.
	known, whole bool
	// stale says that the tool has since had reason to work out the number of votes again.
	stale bool
}

// Resume returns a setup in which a tool goes on from settings, which may be nil.
func Resume(tool Tool, settings *model.Corosync) Setup {
	s := Setup{tool: tool}
	if settings == nil {
		return s
	}
	s.known, s.whole, s.settings.Corosync = true, settings.TwoNode != nil, *settings
	if settings.Device != nil {
		s.settings.device, s.settings.hasDevice = *settings.Device, true
	}
	return s
}

// Create begins a new cluster, by the command at a position.
func (s *Setup) Create(tool Tool, at model.Position) {
	s.tool, s.known, s.whole, s.stale = tool, true, true, true
	s.settings.Position = at
	if tool == Crm {
		s.settings.Token = 5000
	}
}

// Set changes a key of corosync.conf, such as "totem.token". An empty value removes
// it. The error can follow the name of the key.
func (s *Setup) Set(key, value string) error {
	if value == "" {
		switch key {
		case "quorum.wait_for_all":
			s.settings.WaitForAll = nil
			return nil
		case "totem.token_coefficient":
			s.settings.TokenCoefficient = nil
			return nil
		case "quorum.device.net.tie_breaker":
			value = "lowest"
		default:
			value = "0"
		}
	}
	s.known = true
	s.stale = key != "quorum.two_node" && (s.stale || key == "quorum.auto_tie_breaker" || key == "quorum.device.model")
	return s.settings.take(entry{path: key, value: value})
}

// RemoveDevice takes the quorum device away.
func (s *Setup) RemoveDevice() {
	s.settings.device, s.settings.hasDevice = model.QuorumDevice{}, false
	s.stale = true
}

// SetSBD turns SBD on or, given nil, off.
func (s *Setup) SetSBD(sbd *model.SBD) {
	s.settings.SBD = sbd
	s.known, s.stale = true, s.stale || s.tool == Pcs
}

// SBD returns what [Setup.SetSBD] was last given.
func (s *Setup) SBD() *model.SBD { return s.settings.SBD }

// Recount notes that a node has been added or removed.
func (s *Setup) Recount() { s.stale = true }

// Result returns the settings as the tool leaves them for a cluster's nodes, or nil if
// nothing is known of them.
func (s *Setup) Result(nodes []model.Node) *model.Corosync {
	if !s.known {
		return nil
	}
	c := s.settings.Corosync
	c.Device = nil
	if s.settings.hasDevice {
		c.Device = new(s.settings.device)
	}
	if s.tool == Crm && c.SBD != nil && c.SBD.WatchdogTimeout == 0 {
		c.SBD = &model.SBD{Disks: c.SBD.Disks, WatchdogTimeout: 15_000}
		if c.SBD.Disks == 0 && c.Device != nil {
			c.SBD.WatchdogTimeout = 35_000
		}
	}
	if !s.stale {
		return &c
	}
	if !s.whole {
		c.TwoNode = nil
		return &c
	}
	c.Nodes = members(c.Nodes, nodes)
	tieBreaker := c.AutoTieBreaker != nil && *c.AutoTieBreaker
	if s.tool == Pcs && c.SBD != nil && c.SBD.Disks == 0 && c.Device == nil && len(c.Nodes)%2 == 0 {
		tieBreaker = true
	}
	c.AutoTieBreaker = new(tieBreaker)
	c.TwoNode = new(len(c.Nodes) == 2 && c.Device == nil && !tieBreaker)
	return &c
}

// members returns Corosync's entry for each cluster node, which is an earlier one if there is any.
func members(earlier []model.CorosyncNode, nodes []model.Node) (all []model.CorosyncNode) {
	for _, node := range nodes {
		if node.Remote {
			continue
		}
		member := model.CorosyncNode{Name: node.Name}
		member.ID, _ = strconv.Atoi(node.ID) // zero if it is no number, which leaves it open
		for _, old := range earlier {
			if old.Name == node.Name || old.Name == "" && (old.Address == node.Name || old.ID == member.ID) {
				member = old
			}
		}
		all = append(all, member)
	}
	return all
}
