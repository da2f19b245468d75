package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
)

// writer is a primitive whose agent is known to set node attributes.
type writer struct {
	agentspec.Instance
	spec *agentspec.Spec
	// names are as [agentspec.Spec.Writes] gives them.
	names []string
}

// writers knows the node attributes that the cluster's agents set as they run.
type writers struct {
	known []writer
	// pings are the attributes that tell of connectivity.
	pings []string
	// possible has each primitive's promotion score, and the values of all
	// parameters: an agent is often told the name of its attribute by one.
	possible map[string]bool
	// suggestions are the names worth offering for a mistyped one.
	suggestions []string
}

func (c *checker) attributeWriters() *writers {
	if c.writers != nil {
		return c.writers
	}
	w := &writers{possible: map[string]bool{}}
	for _, d := range declarationsOf(c.cluster) {
		w.add(d)
	}
	w.suggestions = append(w.suggestions, vocab.BuiltInAttributes.Names()...)
	for i := range c.status.Nodes {
		for _, attr := range c.status.Nodes[i].Attributes {
			w.suggestions = append(w.suggestions, attr.Name)
		}
	}
	w.suggestions = prose.Distinct(w.suggestions)
	c.writers = w
	return w
}

func (w *writers) add(d declaration) {
	instance, spec := agentspec.Instance{ID: d.id}, agentspec.Of(d.agent)
	w.possible[vocab.PromotionScore(d.id)] = true
	for _, set := range d.params {
		for _, attr := range set.Attrs {
			instance.Params.Set(attr.Name, attr.Value)
			w.possible[attr.Value] = true
		}
	}
	names := spec.Writes(instance)
	// Whatever a rule decides, it could be what has the agent write any name.
	if spec.Type == agentspec.SAPInstance && ruled(d.params, "IS_ERS", "InstanceName") {
		names = []string{agentspec.RunsERSPrefix + "*"}
	}
	if spec.IsHANA() && ruled(d.params, "SID") {
		names = []string{"hana_*", "lpa_*"}
	}
	if len(names) > 0 || spec.Type == agentspec.SAPInstance {
		w.known = append(w.known, writer{instance, spec, names})
	}
	w.suggestions = append(w.suggestions, filter(names, func(name string) bool { return !strings.HasSuffix(name, "*") })...)
	if published, _ := spec.Publishes(instance); published.Connectivity {
		w.pings = append(w.pings, published.Attribute)
	}
}

// covers reports whether a name is among some, of which one that ends in "*" stands
// for all that start as it does.
func covers(names []string, name string) bool {
	return slices.ContainsFunc(names, func(candidate string) bool {
		prefix, isFamily := strings.CutSuffix(candidate, "*")
		return candidate == name || isFamily && strings.HasPrefix(name, prefix)
	})
}

// of returns the primitive that is known to set an attribute, or nil.
func (w *writers) of(name string) *writer {
	if i := slices.IndexFunc(w.known, func(known writer) bool { return covers(known.names, name) }); i >= 0 {
		return &w.known[i]
	}
	return nil
}

// sets reports whether an agent, or Pacemaker itself, may come to set an attribute.
func (w *writers) sets(name string) bool {
	_, _, isFailure := vocab.CutFailure(name)
	return isFailure || vocab.IsHealth(name) || w.possible[name] || w.of(name) != nil
}

// misreading explains why SAP's agents never set an attribute that looks like
// theirs. The reason is empty if they do set it, or it is not like theirs.
func (w *writers) misreading(name string) (reason, fix string) {
	if sid, ok := strings.CutPrefix(strings.ToLower(name), agentspec.RunsERSPrefix); ok && w.of(name) == nil {
		return w.misreadERS(sid)
	}
	for _, known := range w.known {
		sid := known.Params.Get("SID")
		prefix := agentspec.HANAAttribute(sid, "")
		if !known.spec.IsHANA() || !strings.EqualFold(name[:min(len(name), len(prefix))], prefix) {
			continue
		}
		rest := name[len(prefix):]
		meant, near := suggest.Closest(rest, []string{"clone_state", "sync_state", "roles"})
		switch {
		case meant == "sync_state" && known.spec.Type == agentspec.SAPHanaController:
			return "SAPHanaController, unlike the older SAPHana, does not write it", "test " + prefix + "roles or " + vocab.PromotionScore(known.ID) + " instead"
		case near && meant != rest:
			return "HANA's agents write " + prefix + meant, "correct the name"
		case !strings.HasPrefix(name, prefix):
			return "HANA's agents write the SID in lower case", "write " + prefix + rest
		}
	}
	return "", ""
}

func (w *writers) misreadERS(sid string) (reason, fix string) {
	for _, known := range w.known {
		theirs := agentspec.InstanceSID(known.Params)
		switch {
		case known.spec.Type != agentspec.SAPInstance || !strings.EqualFold(theirs, sid):
		case agentspec.IsERS(known.Params):
			return known.ID + " writes the SID as its InstanceName has it", "write " + agentspec.RunsERSPrefix + theirs
		default:
			reason = "no SAPInstance of that system has IS_ERS=true, so ASCS does not follow ERS, and with a spare node loses its locks"
			fix = "set IS_ERS=true among the parameters of the ERS instance"
		}
	}
	return reason, fix
}
