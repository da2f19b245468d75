// Package corosync reads corosync.conf, and follows the commands that write it.
package corosync

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// Parse reads the text of a corosync.conf. It refuses what Corosync would, with a
// [*model.ReadError], and skips the keys that have no bearing on membership.
func Parse(name, text string) (*model.Corosync, error) {
	all, err := entries(name, text)
	if err != nil {
		return nil, err
	}
	known := func(e entry) bool {
		return e.opens && (e.path == "totem" || e.path == "quorum" || e.path == "nodelist")
	}
	if !slices.ContainsFunc(all, known) {
		return nil, entry{}.fault(name, errors.New("not a corosync.conf: it has no section totem, nodelist or quorum"))
	}

	// What a file leaves out is off, whatever the tools would have written.
	r := reader{lines: map[string]int{}}
	r.TwoNode, r.AutoTieBreaker = new(false), new(false)
	r.Position = model.Position{File: name}
	for _, e := range all {
		r.lines[e.path] = e.line
		if err := r.take(e); err != nil {
			return nil, e.fault(name, fmt.Errorf("%s %w", e.path, err))
		}
	}
	// The section device may be there and have no model, which turns it off.
	if r.hasDevice {
		r.Device = &r.device
	}
	if path, err := r.check(); err != nil {
		return nil, entry{line: r.lines[path]}.fault(name, err)
	}
	r.Position.Line = r.lines["nodelist"]
	return &r.Corosync, nil
}

type reader struct {
	model.Corosync
	device    model.QuorumDevice
	hasDevice bool
	// lines has the last line on which each key was seen.
	lines map[string]int
}

// take reads one entry. Its error can follow the name of the key.
func (r *reader) take(e entry) (err error) {
	if e.opens {
		if e.path == "nodelist.node" {
			r.Nodes = append(r.Nodes, model.CorosyncNode{Line: e.line})
		}
		return nil
	}
	if key, ofNode := strings.CutPrefix(e.path, "nodelist.node."); ofNode && len(r.Nodes) > 0 {
		return takeOfNode(&r.Nodes[len(r.Nodes)-1], key, e.value)
	}
	switch e.path {
	case "totem.token":
		r.Token, err = number[model.Millis](e.value)
	case "totem.token_coefficient":
		r.TokenCoefficient = new(model.Millis)
		*r.TokenCoefficient, err = number[model.Millis](e.value)
	case "totem.consensus":
		r.Consensus, err = number[model.Millis](e.value)
	case "quorum.provider":
		err = oneOf(e.value, "corosync_votequorum")
	case "quorum.expected_votes":
		r.ExpectedVotes, err = number[int](e.value)
	case "quorum.two_node":
		r.TwoNode = new(bool)
		*r.TwoNode, err = switchedOn(e.value)
	case "quorum.wait_for_all":
		r.WaitForAll = new(bool)
		*r.WaitForAll, err = switchedOn(e.value)
	case "quorum.auto_tie_breaker":
		r.AutoTieBreaker = new(bool)
		*r.AutoTieBreaker, err = switchedOn(e.value)
	case "quorum.auto_tie_breaker_node":
		r.TieBreaker, err = TieBreaker(e.value)
	case "quorum.last_man_standing":
		r.LastManStanding, err = switchedOn(e.value)
	case "quorum.allow_downscale":
		r.AllowDownscale, err = switchedOn(e.value)
	case "quorum.device.model":
		r.hasDevice = true
		err = oneOf(e.value, "net")
	case "quorum.device.votes":
		r.device.Votes, err = number[int](e.value)
	case "quorum.device.sync_timeout":
		r.device.SyncTimeout, err = number[model.Millis](e.value)
	case "quorum.device.net.algorithm":
		r.device.Algorithm = model.QuorumAlgorithm(e.value)
		err = oneOf(e.value, string(model.FiftyFiftySplit), string(model.LastManStanding))
	case "quorum.device.net.tie_breaker":
		r.device.TieBreaker, err = TieBreaker(e.value)
	}
	return err
}

func takeOfNode(node *model.CorosyncNode, key, value string) (err error) {
	switch key {
	case "name":
		node.Name = value
	case "ring0_addr":
		node.Address = value
	case "nodeid":
		node.ID, err = number[int](value)
	case "quorum_votes":
		node.Votes = new(int)
		*node.Votes, err = number[int](value)
	}
	return err
}

// check finds the settings with which Corosync does not start, and the key to blame.
func (r *reader) check() (path string, err error) {
	if r.Device == nil {
		return "", nil
	}
	for _, option := range []struct {
		name string
		on   bool
	}{
		{"two_node", *r.TwoNode}, {"auto_tie_breaker", *r.AutoTieBreaker},
		{"last_man_standing", r.LastManStanding}, {"allow_downscale", r.AllowDownscale},
	} {
		if option.on {
			return "quorum." + option.name, fmt.Errorf("%s cannot be used with a quorum device: Corosync would refuse to start", option.name)
		}
	}
	return "", nil
}

// TieBreaker reads "lowest", "highest", or node IDs with spaces between. Its error
// can follow the name of the setting.
func TieBreaker(text string) (model.TieBreaker, error) {
	switch text {
	case "lowest":
		return model.TieBreaker{}, nil
	case "highest":
		return model.TieBreaker{Highest: true}, nil
	}
	var ids []int
	for word := range strings.FieldsSeq(text) {
		id, err := number[int](word)
		if err != nil {
			return model.TieBreaker{}, fmt.Errorf("must be lowest, highest or node IDs, not %.40q", text)
		}
		ids = append(ids, id)
	}
	return model.TieBreaker{IDs: ids}, nil
}

func number[N int | model.Millis](text string) (N, error) {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0, notA("a whole number", text)
	}
	return N(n), nil
}

func switchedOn(text string) (bool, error) {
	return text == "1", oneOf(text, "0", "1")
}

func oneOf(text string, choices ...string) error {
	if slices.Contains(choices, text) {
		return nil
	}
	return notA(strings.Join(choices, " or "), text)
}

func notA(expected, text string) error {
	if strings.Contains(text, "#") {
		return fmt.Errorf("must be %s, not %.40q: Corosync takes # for a comment only at the start of a line", expected, text)
	}
	return fmt.Errorf("must be %s, not %.40q", expected, text)
}
