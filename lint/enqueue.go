package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/sched"
)

// enqueueServer is the instance that holds an SAP system's locks, called ASCS or
// SCS, with those that keep a copy, called ERS.
type enqueueServer struct {
	*primitive
	sid      string
	replicas []*primitive
}

// instanceKind returns "ASCS" for an SAPInstance named HA1_ASCS00_host.
func instanceKind(p *primitive) string {
	name, _ := p.param("InstanceName")
	_, rest, _ := strings.Cut(name, "_")
	instance, _, _ := strings.Cut(rest, "_")
	return strings.ToUpper(strings.TrimRight(instance, "0123456789"))
}

// enqueueServers leaves out the promotable ones, which are their own replicas.
func (l *layout) enqueueServers() (servers []enqueueServer) {
	instances := filter(l.ofType(agentspec.SAPInstance), func(p *primitive) bool { return p.clone() == nil })
	for _, p := range instances {
		if kind := instanceKind(p); kind != "ASCS" && kind != "SCS" {
			continue
		}
		sid := agentspec.InstanceSID(p.params)
		replicas := filter(instances, func(other *primitive) bool {
			isERS := instanceKind(other) == "ERS" || agentspec.IsERS(other.params)
			return other != p && isERS && strings.EqualFold(agentspec.InstanceSID(other.params), sid)
		})
		servers = append(servers, enqueueServer{p, sid, replicas})
	}
	return servers
}

// followerRule returns the location that sends a server to the copy of its locks,
// as the first generation of enqueue servers, ENSA1, needs.
func (c *checker) followerRule(s enqueueServer) (reader, bool) {
	for _, r := range c.readersOf(agentspec.RunsERSPrefix + s.sid) {
		if r.Rule.Score > 0 && slices.ContainsFunc(r.subjects, func(subject *sched.Resource) bool { return subject.Top() == s.Top() }) {
			return r, true
		}
	}
	return reader{}, false
}

func lostLocks(c *checker) {
	for _, s := range c.layout.enqueueServers() {
		follower, follows := c.followerRule(s)
		if !follows {
			continue
		}
		if s.def.MigrationThreshold != 1 && !ruled(s.written.meta, "migration-threshold") {
			c.report(s.ConfigName, "%s follows its ERS by %s, but its migration-threshold is %s, so after a failure it restarts in place and loses its locks",
				s.ConfigName, follower.id, s.def.MigrationThreshold).
				fix("set migration-threshold=1 on %s, with a failure-timeout; under ENSA2, which fetches the locks over the network, %s is not needed", s.ConfigName, follower.id)
		}
		for _, k := range c.layout.colocations {
			avoidsReplica := k.dependent.Top() == s.Top() && slices.ContainsFunc(s.replicas, func(ers *primitive) bool { return ers.Top() == k.primary.Top() })
			if avoidsReplica && k.Score.Add(follower.Rule.Score) <= 0 {
				c.report(k.ID, "%s keeps %s away from its ERS more strongly than %s draws it there, so with a spare node it starts without its locks",
					k.ID, k.dependent.ConfigName, follower.id).
					fix("reverse it, so that %s avoids %s, with a finite score such as -5000", k.primary.ConfigName, k.dependent.ConfigName)
			}
		}
	}
}

func locksBesideTheirCopy(c *checker) {
	l := c.layout
	for _, s := range l.enqueueServers() {
		if len(s.replicas) == 0 || slices.ContainsFunc(s.replicas, func(ers *primitive) bool { return c.keptApart(s.Resource, ers.Resource) }) {
			continue
		}
		ers := s.replicas[0]
		problem, fix := "no colocation keeps "+ers.ConfigName+" away from "+s.ConfigName, "colocate "+ers.Top().ConfigName+" with "+s.Top().ConfigName+" by a score of -5000"
		switch {
		case ers.Top() == s.Top():
			problem, fix = ers.ConfigName+" is in one group with "+s.ConfigName, "give each its own group, and colocate that of "+ers.ConfigName+" with the other by a score of -5000"
		case l.attracted().keeps(ers.Resource, s.Resource, ""):
			problem, fix = ers.ConfigName+" is colocated with "+s.ConfigName, "give that colocation a negative score, such as -5000"
		}
		c.report(ers.ConfigName, "%s, so the loss of one node can take both the locks and their copy", problem).fix("%s", fix)
	}
}

// keptApart reports whether two resources avoid each other, or share no node.
func (c *checker) keptApart(a, b *sched.Resource) bool {
	bound := c.layout.bound()
	if bound.keeps(a, b, "") {
		return false
	}
	between := func(k colocation, dependent, primary *sched.Resource) bool {
		return bound.keeps(dependent, k.dependent, "") && bound.keeps(primary, k.primary, "")
	}
	return len(shared(c.allowance(a).nodes, c.allowance(b).nodes)) == 0 ||
		slices.ContainsFunc(c.layout.colocations, func(k colocation) bool { return k.Score < 0 && (between(k, a, b) || between(k, b, a)) })
}
