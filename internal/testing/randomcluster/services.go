package randomcluster

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
)

// Services returns the configuration of a dozen small services that have little to do with
// each other, on so many nodes or up to two more. Most are plain, and some could be moved by
// a failure that seems not to concern them.
func Services(seed uint64, nodes int) *model.Cluster {
	s := &services{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 1))}}
	s.oddness = pick(s.generator, 0.5, 1, 2)
	for i := range nodes + s.IntN(3) {
		s.hosts = append(s.hosts, fmt.Sprint("n", i))
		s.say("node n%d attributes site=s%d%s", i, i%2, maybe(s.generator, 0.05, " standby=on"))
	}
	s.say("rsc_defaults resource-stickiness=%d", pick(s.generator, 0, 1, 1, 100, 100, 100))
	s.say("property no-quorum-policy=%s", pick(s.generator, "stop", "stop", "ignore", "freeze"))
	if s.chance(0.8) {
		s.say("primitive fence stonith:fence_sbd%s", maybe(s.generator, 0.1, " params pcmk_host_list=n0,n1"))
	} else {
		s.say("property stonith-enabled=false")
	}
	for range 12 {
		s.service()
	}
	cluster, err := crmsh.Parse("services", s.text.String())
	if err != nil {
		panic(fmt.Sprintf("random services %d: %v", seed, err))
	}
	return cluster
}

// services writes a configuration in the crm shell's syntax.
type services struct {
	*generator
	text       strings.Builder
	primitives []string
}

func (s *services) say(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }

// service adds a resource, and perhaps some that depend on it.
func (s *services) service() {
	g := s.generator
	primary, promotable := s.resource()
	for range pick(g, 0, 0, 1, 1, 2) {
		dependent, _ := s.resource()
		role, action := "", ""
		if promotable && s.chance(0.7) {
			role, action = ":Promoted", ":promote"
		}
		score := "inf"
		if s.odd(0.15) {
			score = pick(g, "-inf", "-50", "50", "500")
		}
		s.say("colocation %s %s: %s %s%s%s", s.name("with"), score, dependent, primary, role, maybe(g, 0.05, " node-attribute=site"))
		if s.chance(0.7) {
			s.say("order %s Mandatory: %s%s %s:start", s.name("after"), primary, action, dependent)
		}
	}
	if s.odd(0.05) && len(s.handles) > 3 {
		s.say("tag %s %s %s", "tag-"+primary, s.handles[0], s.handles[1])
		s.say("order %s Mandatory: tag-%s %s", s.name("after"), primary, primary)
	}
}

func (s *services) resource() (id string, promotable bool) {
	g := s.generator
	switch kind := s.IntN(10); {
	case kind < 5:
		id = s.primitive("Dummy")
	case kind < 7:
		id = s.name("group")
		s.say("group %s %s %s", id, s.primitive("Dummy"), s.primitive("Dummy"))
	default:
		id, promotable = s.name("clone"), kind > 7
		agent := "Dummy"
		if promotable {
			agent = pick(g, "Dummy", "Stateful")
		}
		s.say("clone %s %s meta clone-max=%d promotable=%t%s", id, s.primitive(agent), pick(g, 1, 2, 2, 2, 3), promotable,
			maybe(g, 0.3, " interleave=true", " notify=true", " globally-unique=true"))
	}
	for range pick(g, 0, 0, 0, 1, 1, 2) {
		s.say("location %s %s %s: %s", s.name("on"), id, pick(g, "1", "50", "100", "200", "inf", "-inf", "-inf", "-50"), pick(g, s.hosts...))
	}
	if s.odd(0.05) {
		// It takes itself off a node on which another resource has failed.
		s.say("location %s %s rule -inf: defined fail-count-%s#monitor_10000", s.name("on"), id, pick(g, s.primitives...))
	}
	s.handles = append(s.handles, id)
	return id, promotable
}

func (s *services) primitive(agent string) string {
	g, id := s.generator, s.name("r")
	meta := maybe(g, 0.2, " meta resource-stickiness=0", " meta migration-threshold=1", " meta priority=5", " meta target-role=Stopped",
		" meta is-managed=false", " meta allow-migrate=true", " utilization cpu=1")
	s.say("primitive %s ocf:pacemaker:%s%s op monitor interval=10s%s", id, agent, meta, maybe(g, 0.08, " on-fail=standby", " on-fail=fence", " on-fail=stop"))
	s.primitives = append(s.primitives, id)
	return id
}
