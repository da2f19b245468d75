package assemble

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/live/quorum"
	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/model"
)

// readCorosync reads the sections of corosync.conf. Each node has the same file, so
// of a section that is shown twice the last will do.
func (a *assembly) readCorosync() {
	all := a.Of(post.Corosync)
	nameOf := func(part *post.Part) string {
		name, _, _ := strings.Cut(part.Text, "{")
		return strings.TrimSpace(name)
	}
	last := map[string]*post.Part{}
	for _, part := range all {
		last[nameOf(part)] = part
	}
	if last["totem"] == nil && last["nodelist"] == nil && last["quorum"] == nil {
		return
	}
	sections := slices.DeleteFunc(slices.Clone(all), func(part *post.Part) bool { return last[nameOf(part)] != part })
	settings, err := corosync.Parse(a.Name, layOut(sections))
	if err != nil {
		a.leaveOut(sections[0], err)
		return
	}
	// What a file leaves out is off, but of an excerpt that cannot be said.
	if last["quorum"] == nil {
		settings.TwoNode, settings.AutoTieBreaker = nil, nil
	}
	a.corosync = settings
	a.use(all...)
}

func (a *assembly) giveCorosync() {
	if a.corosync == nil {
		return
	}
	if a.cluster.Corosync != nil {
		a.corosync.SBD = a.cluster.Corosync.SBD
	}
	a.cluster.Corosync = a.corosync
}

// giveVotes puts the rules that the last quorum status shows in force. The post that is
// shown may be nil.
func (a *assembly) giveVotes(shown *post.Post) {
	var parts []*post.Part
	for _, part := range a.Parts {
		switch {
		case part.Kind == post.Votes:
			parts = append(parts, part)
		case a.used[part] && (part.SetsMembership() || part.Kind == post.Command && strings.Contains(part.Text, " cluster node ")):
			parts = nil // the votes may have changed since
		}
	}
	if shown != nil {
		parts = append(parts, shown.Of(post.Votes)...)
	}
	if len(parts) == 0 {
		return
	}
	var nodes []string
	for _, n := range a.cluster.Nodes {
		if !n.Remote {
			nodes = append(nodes, n.Name)
		}
	}
	last := parts[len(parts)-1]
	a.cluster.Corosync = last.Votes.Over(a.cluster.Corosync, nodes)
	a.use(last)
	if last.Votes.DeviceAbstains() {
		a.assume(model.AssumedQuorum, nil, "the quorum device, which is shown to give no vote, goes on giving none")
	}
}

// namesIn returns the nodes of a corosync.conf, if it tells the name of each.
func namesIn(settings *model.Corosync) (names []string) {
	if settings == nil {
		return nil
	}
	for _, node := range settings.Nodes {
		names = append(names, quorum.NameOf(node))
	}
	if slices.Contains(names, "") {
		return nil
	}
	return names
}
