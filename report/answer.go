package report

import (
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/pengine"
)

// answer says in a few sentences what happens.
func (p *page) answer(result *pengine.Result, overview *explain.Answer, opts Options) heading {
	h := heading{Title: opts.Title, Question: question(result), Notes: slices.Clone(opts.Notes)}
	fates := fatesOf(p.Resources)
	h.Answer, h.Tone = headline(fates, p.Nodes, overview.State)

	switch result.Outcome {
	case pengine.Aborted:
		h.Details = append(h.Details, sentence{Mark: blocked, Text: "The failed action aborts the transition. This page ends there; the cluster would go on to plan another."})
	case pengine.Stuck:
		h.Details = append(h.Details, sentence{Mark: blocked, Text: "The transition never ends: some of its actions wait for others that cannot run."})
	}
	groups := mergePromotions(withoutSpares(overview.Groups, spares(fates)))
	const most = 5
	for i, group := range groups {
		if rest := len(groups) - i; i == most-1 && rest > 1 {
			h.Details = append(h.Details, sentence{Text: "There are " + number(rest) + " more causes. Select any resource to see its own."})
			break
		}
		h.Details = append(h.Details, groupSentence(group))
	}
	h.Notes = append(h.Notes, count(len(p.Nodes), "node")+" and "+count(len(fates), "resource")+", at "+result.Time.Format(timeLayout)+".")
	return h
}

func (m mark) verb() verb {
	return map[mark]verb{
		stopped: {"stops", "stop"}, blocked: {"is blocked", "are blocked"}, down: {"is not running", "are not running"},
		promoted: {"is promoted", "are promoted"}, demoted: {"is demoted", "are demoted"}, moved: {"moves", "move"},
		restarted: {"restarts", "restart"}, started: {"starts", "start"}, reloaded: {"reloads", "reload"},
		reduced: {"loses an instance", "lose an instance"}, fenced: {"is fenced", "are fenced"},
	}[m]
}

// headline gives the gravest outcomes in one sentence.
func headline(all []*fate, nodes []*node, state explain.State) (string, tone) {
	named := map[mark][]string{}
	for _, f := range all {
		named[f.mark] = append(named[f.mark], f.name)
	}
	var parts []string
	noun := " resources"
	for _, m := range gravest() {
		names := named[m]
		if len(names) == 0 || m == steady {
			continue
		}
		subject := prose.And(names)
		if len(names) > 2 || len(names) == 2 && (len(parts) > 0 || len(subject) > 40) {
			subject, noun = either(len(names) == len(all), "All ", "")+number(len(names))+noun, ""
		}
		parts = append(parts, subject+" "+m.verb().of(len(names)))
	}
	if len(parts) > 4 {
		parts = append(parts[:3], "others change too")
	}
	for _, n := range nodes {
		if n.After == nodeFenced {
			named[fenced] = append(named[fenced], n.Name)
		}
	}
	if victims := named[fenced]; len(victims) > 0 && len(parts) < 2 {
		parts = slices.Insert(parts, 0, prose.Some(victims, 2)+" "+fenced.verb().of(len(victims)))
	}

	switch {
	case len(named[stopped])+len(named[blocked])+len(named[down]) > 0:
		return prose.And(parts) + ".", harmful
	case len(parts) > 0:
		return prose.And(parts) + ".", busy
	case len(all) == 0:
		return "The cluster has no resources.", calm
	case state == explain.Degraded:
		return "Nothing moves or stops, but not all is as it should be.", harmful
	}
	return "Everything runs, and stays where it is.", calm
}
