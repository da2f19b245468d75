package whatif_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

// seeds returns how many random clusters a test takes. PACESIM_SEEDS asks for more.
func seeds(usual int) int {
	if count, err := strconv.Atoi(os.Getenv("PACESIM_SEEDS")); err == nil {
		return count
	}
	return usual
}

func opened(t testing.TB, config string) *whatif.Live {
	t.Helper()
	return openedWith(t, config, nil)
}

func openedWith(t testing.TB, config string, corosync *model.Corosync) *whatif.Live {
	t.Helper()
	cluster, err := crmsh.Parse("test.crm", config)
	if err != nil {
		t.Fatalf("%v\n%s", err, config)
	}
	cluster.Corosync = corosync
	live, err := whatif.Open(t.Context(), cluster, whatif.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, config)
	}
	return live
}

// draft is a random configuration in the making.
type draft struct {
	*rand.Rand
	strings.Builder
	members, nodes, resources []string
	corosync                  *model.Corosync
}

func (d *draft) say(format string, args ...any) { fmt.Fprintf(&d.Builder, format+"\n", args...) }

func (d *draft) chance(percent int) bool { return d.IntN(100) < percent }

func (d *draft) one(of ...string) string { return of[d.IntN(len(of))] }

// newDraft begins a cluster with its nodes, quorum and fencing, each of which may be odd.
func newDraft(seed, members int, utilization bool) *draft {
	d := &draft{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
	for i := range members {
		d.members = append(d.members, "n"+strconv.Itoa(i+1))
		if utilization {
			d.say("node %s utilization memory=%d cpu=%d", d.members[i], 8+4*d.IntN(5), 4+d.IntN(5))
		} else {
			d.say("node %s", d.members[i])
		}
	}
	d.nodes = d.members
	if utilization {
		d.say("property placement-strategy=%s", d.one("balanced", "utilization", "minimal"))
	}
	if d.chance(25) {
		d.nodes = append(d.nodes[:members:members], "far")
		d.say("primitive far ocf:pacemaker:remote op monitor interval=30s")
		d.ban("far", 30)
		if utilization {
			d.say("node far:remote utilization memory=12 cpu=4")
		}
	}
	d.say("rsc_defaults resource-stickiness=%s", d.one("0", "100", "100", "INFINITY"))
	d.quorum()
	d.fencing()
	return d
}

func (d *draft) quorum() {
	switch d.IntN(10) {
	case 0, 1:
		d.corosync = &model.Corosync{Device: &model.QuorumDevice{Algorithm: model.LastManStanding}}
	case 2:
		d.corosync = &model.Corosync{Device: &model.QuorumDevice{}}
	case 3:
		d.corosync = &model.Corosync{AutoTieBreaker: new(true), TieBreaker: model.TieBreaker{Highest: d.chance(50)}}
	case 4:
		d.corosync = &model.Corosync{}
		for _, name := range d.members {
			d.corosync.Nodes = append(d.corosync.Nodes, model.CorosyncNode{Name: name, Votes: new(1 + d.IntN(2))})
		}
	case 5, 6:
		d.say("property no-quorum-policy=%s", d.one("ignore", "ignore", "freeze", "demote", "suicide"))
	}
}

func (d *draft) fencing() {
	switch d.IntN(8) {
	case 0:
		d.say("primitive fence stonith:fence_xvm")
		d.ban("fence", 50)
	case 1:
		d.say("primitive fence stonith:fence_xvm params pcmk_host_list=%q", strings.Join(d.nodes[1:], " "))
	case 2:
		d.say("primitive fence stonith:fence_xvm\nprimitive power stonith:fence_apc\nfencing_topology %s: fence,power", d.one(d.members...))
		d.ban("fence", 30)
		d.ban("power", 30)
	case 3:
		d.say("property stonith-enabled=false")
	default:
		d.say("primitive fence stonith:fence_xvm")
	}
}

func (d *draft) ban(id string, percent int) {
	for _, node := range d.nodes {
		if d.chance(percent) {
			d.say("location %s-not-%s %s -inf: %s", id, node, id, node)
		}
	}
}

// add adds a resource of some kind, and perhaps ties it to an earlier one.
func (d *draft) add(demand string) {
	id := "r" + strconv.Itoa(len(d.resources)+1)
	const monitor = "op monitor interval=10s"
	switch d.IntN(8) {
	case 0:
		d.say("primitive %[1]s-a Dummy %[2]s %[3]s\nprimitive %[1]s-b Dummy %[2]s\ngroup %[1]s %[1]s-a %[1]s-b", id, monitor, demand)
		d.ban(id+"-b", 10)
	case 1:
		d.say("primitive %[1]s-a Dummy %[2]s\nclone %[1]s %[1]s-a %[3]s", id, monitor, d.one("", "meta interleave=true", "meta clone-max=2"))
	case 2:
		d.say("primitive %[1]s-a %[2]s %[3]s\nclone %[1]s %[1]s-a meta promotable=true clone-max=%[4]d",
			id, d.one("ocf:pacemaker:Stateful", "ocf:linbit:drbd"), monitor, 2+d.IntN(3))
	default:
		d.say("primitive %s Dummy %s %s", id, monitor, demand)
	}
	d.ban(id, 25*d.IntN(3))
	if d.chance(30) {
		d.say("location %[1]s-likes %[1]s %s: %s", id, d.one("50", "inf", "inf", "-50"), d.one(d.nodes...))
	}
	if len(d.resources) > 0 && d.chance(50) {
		d.say("colocation %[1]s-with %[2]s: %[1]s %[3]s", id, d.one("inf", "inf", "inf", "-inf", "100", "-100"), d.one(d.resources...))
	}
	if len(d.resources) > 0 && d.chance(30) {
		d.say("order %[1]s-after Mandatory: %[2]s %[1]s", id, d.one(d.resources...))
	}
	d.resources = append(d.resources, id)
}

func (d *draft) demand() string {
	return fmt.Sprintf("utilization memory=%d cpu=%d", 2+d.IntN(7), 1+d.IntN(2))
}
