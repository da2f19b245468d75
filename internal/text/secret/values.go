package secret

import (
	"slices"
	"strings"
	"sync"

	"github.com/pacesim/pacesim/model"
)

// Values are what some clusters hold that an agent may repeat in its reason for a
// failure. They are safe for concurrent use.
type Values struct {
	index func() *index
}

type index struct {
	// credentials are hidden in the reason of any resource.
	credentials []model.Attr
	// parameters are by resource, and include those that it inherits.
	parameters map[string][]model.Attr
	// nodes are names that every output shows.
	nodes map[string]bool
}

// Of returns the values of clusters, of which any may be nil. Give it every version
// of a configuration that is at hand: a failure is remembered after the password that
// caused it has been changed. It costs nothing until it is used.
func Of(clusters ...*model.Cluster) *Values {
	return &Values{sync.OnceValue(func() *index {
		x := &index{parameters: map[string][]model.Attr{}, nodes: map[string]bool{}}
		for _, cluster := range clusters {
			if cluster != nil {
				x.addCluster(cluster)
			}
		}
		return x
	})}
}

// Reason returns what an agent said of a resource, or of an instance of it, with each
// value that it repeats replaced by its name, as in "login as <user> failed".
func (v *Values) Reason(resource, reason string) string {
	if reason == "" {
		return ""
	}
	x := v.index()
	id, _, _ := strings.Cut(resource, ":")
	var spans []span
	for _, attr := range x.credentials {
		standIn := "<" + attr.Name + ">"
		spans = append(spans, occurrences(reason, attr.Value, standIn, len(attr.Value) > 3)...)
		spans = append(spans, cutShort(reason, attr.Value, standIn)...)
	}
	for _, attr := range x.parameters[id] {
		if len(attr.Value) > 2 && attr.Value != id && !x.nodes[attr.Value] {
			spans = append(spans, occurrences(reason, attr.Value, "<"+attr.Name+">", false)...)
		}
	}
	// What has been hidden once is left as it is.
	spans = append(spans, marked(reason)...)
	return replace(reason, slices.DeleteFunc(spans, func(s span) bool { return isStandIn(reason, s) }))
}

func isStandIn(text string, s span) bool {
	return s.start > 0 && text[s.start-1] == '<' && strings.HasPrefix(text[s.end:], ">") && IsName(text[s.start:s.end]) ||
		text[s.start] == '<' && text[s.end-1] == '>' && IsName(text[s.start:s.end])
}

// cutShort finds the beginning of a value at the end of a reason, since Pacemaker
// keeps only so much of one.
func cutShort(reason, value, standIn string) []span {
	const shortestCutReason, telling = 100, 3
	if len(reason) < shortestCutReason {
		return nil
	}
	for n := min(len(value)-1, len(reason)); n >= telling; n-- {
		if strings.HasSuffix(reason, value[:n]) {
			return []span{{len(reason) - n, len(reason), standIn}}
		}
	}
	return nil
}

// Status returns a status whose exit reasons have been through [Values.Reason], for use
// with a configuration that no longer has these values. It copies only what changes.
func (v *Values) Status(status *model.Status) *model.Status {
	if status == nil {
		return nil
	}
	shown := *status
	shown.Nodes = slices.Clone(status.Nodes)
	for n, node := range status.Nodes {
		histories := slices.Clone(node.History)
		for h, history := range node.History {
			for e, entry := range history.Entries {
				if reason := v.Reason(history.ID, entry.ExitReason); reason != entry.ExitReason {
					histories[h].Entries = slices.Clone(histories[h].Entries)
					histories[h].Entries[e].ExitReason = reason
				}
			}
		}
		shown.Nodes[n].History = histories
	}
	return &shown
}

func (x *index) addCluster(c *model.Cluster) {
	x.addSettings(c.Options, c.ResourceDefaults, c.OperationDefaults)
	for _, node := range c.Nodes {
		x.nodes[node.Name] = true
		x.addSettings(node.Attributes)
	}
	if c.Status != nil {
		for _, node := range c.Status.Nodes {
			x.addSettings(node.Attributes)
		}
	}
	for i := range c.Templates {
		x.addResource(&c.Templates[i], nil)
	}
	for _, resource := range c.Resources {
		x.addResource(resource, nil)
	}
}

// addSettings notes the credentials among some settings, and returns them all.
func (x *index) addSettings(lists ...model.Sets) (attrs []model.Attr) {
	for _, sets := range lists {
		for _, set := range sets {
			attrs = append(attrs, set.Attrs...)
		}
	}
	for _, attr := range attrs {
		if IsName(attr.Name) {
			x.credentials = append(x.credentials, attr)
		}
		// In a list of options, the credential may end at a separator or may hold one.
		for _, s := range marked(attr.Value) {
			value := attr.Value[s.start:s.end]
			x.credentials = append(x.credentials, model.Pair(attr.Name, value))
			if end := strings.IndexAny(value, ",;&"); end > 0 {
				x.credentials = append(x.credentials, model.Pair(attr.Name, value[:end]))
			}
		}
	}
	return attrs
}

func (x *index) addResource(resource model.Resource, inherited []model.Attr) {
	switch r := resource.(type) {
	case *model.Primitive:
		if r == nil {
			return
		}
		x.addSettings(r.Meta)
		own := x.addSettings(r.Params)
		for _, op := range r.Operations {
			x.addSettings(op.Meta)
			own = append(own, x.addSettings(op.Params)...)
		}
		x.parameters[r.ID] = slices.Concat(x.parameters[r.ID], own, x.parameters[r.Template], inherited)
	case *model.Group:
		if r == nil {
			return
		}
		x.addSettings(r.Meta)
		inherited = append(x.addSettings(r.Params), inherited...)
		for i := range r.Members {
			x.addResource(&r.Members[i], inherited)
		}
	case *model.Clone:
		if r == nil {
			return
		}
		x.addSettings(r.Meta)
		x.addResource(r.Of, append(x.addSettings(r.Params), inherited...))
	case *model.Bundle:
		if r == nil {
			return
		}
		x.addSettings(r.Meta, model.Set(commandLineOf(r)...))
		x.addResource(r.Primitive, x.addSettings(r.Params))
	}
}

// commandLineOf returns what a bundle passes to its container's runtime.
func commandLineOf(b *model.Bundle) []model.Attr {
	attrs := []model.Attr{model.Pair("run-command", b.Container.RunCommand)}
	if b.Container.Options != nil {
		attrs = append(attrs, model.Pair("options", *b.Container.Options))
	}
	for _, mount := range b.Mounts {
		if mount.Options != nil {
			attrs = append(attrs, model.Pair("options", *mount.Options))
		}
	}
	return attrs
}
