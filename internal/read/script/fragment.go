package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// A text that does not say which nodes there are is a fragment, as most in guides and
// posts are. What it names and does not define is taken to exist.

// nodeLists are the parameters whose values are made of the names of nodes.
const nodeLists = "pcmk_host_list pcmk_host_map hostlist node_list"

// ImpliedNodes returns the cluster nodes of a fragment: those that its configuration
// names or, failing that, its prompts. A cluster has at least two, so names are made
// up for any that are missing.
func (t *Text) ImpliedNodes(configuration *xmldoc.Element) []string {
	remote := remoteNodes(configuration)
	names := slices.DeleteFunc(prose.Distinct(append(declaredNodes(configuration), namedNodes(configuration)...)), func(name string) bool {
		return name == "" || slices.Contains(remote, name) || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == '$' })
	})
	if len(names) == 0 {
		names = t.promptedHosts()
	}
	named := len(names)
	for n := 1; len(names) < 2; n++ {
		if name := "node" + strconv.Itoa(n); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}

	const shown = 8
	reason := "the text names no others"
	switch named {
	case 0:
		reason = "the text names none"
	case 1:
		reason = "the text names only " + names[0]
	}
	t.Assumef(model.AssumedNodes, names, `the nodes are %s (%s; a first line "# nodes: a b" would list them)`, prose.Some(names, shown), reason)
	return names
}

func declaredNodes(configuration *xmldoc.Element) (names []string) {
	for node := range configuration.Child("nodes").Named("node") {
		names = append(names, node.Get("uname"))
	}
	return names
}

func namedNodes(configuration *xmldoc.Element) (names []string) {
	configuration.Walk(func(e *xmldoc.Element) {
		name, value := e.Get("name"), e.Get("value")
		switch {
		case e.Name == "rsc_location":
			names = append(names, e.Get("node"))
		case e.Name == "fencing-level":
			names = append(names, e.Get("target"))
		case e.Name == "expression" && e.Get("attribute") == "#uname" && pasted.IsOneOf(e.Get("operation"), "eq ne"):
			names = append(names, value)
		case e.Name == "nvpair" && pasted.IsOneOf(name, nodeLists):
			for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" \t,;", r) }) {
				// In a map, what has no colon is a further port of the node before.
				if end := strings.IndexAny(item, ":="); end >= 0 {
					names = append(names, item[:end])
				} else if name != "pcmk_host_map" {
					names = append(names, item)
				}
			}
		}
	})
	return names
}

func remoteNodes(configuration *xmldoc.Element) (names []string) {
	configuration.Walk(func(e *xmldoc.Element) {
		switch {
		case e.Name == "primitive" && e.Get("provider") == "pacemaker" && e.Get("type") == "remote":
			names = append(names, e.ID())
		case e.Name == "nvpair" && e.Get("name") == "remote-node":
			names = append(names, e.Get("value"))
		case e.Name == "node" && e.Get("type") == "remote":
			names = append(names, e.Get("uname"))
		}
	})
	return names
}

func (t *Text) promptedHosts() (hosts []string) {
	for i := range t.Lines {
		if host := t.Host(i + 1); host != "" {
			hosts = append(hosts, host)
		}
	}
	return prose.Distinct(hosts)
}

// Host returns the machine that a line's prompt names, as "[root@alpha ~]#" and
// "alpha:~ #" do, or nothing.
func (t *Text) Host(line int) string {
	prompt := strings.TrimLeft(t.Lines[line-1].Prefix, "> \t")
	_, host, found := strings.Cut(prompt, "@")
	if !found && (strings.Contains(prompt, ":~") || strings.Contains(prompt, ":/")) {
		host = prompt
	}
	if end := strings.IndexAny(host, " :]#$"); end > 0 && host[:end] != "localhost" {
		return host[:end]
	}
	return ""
}

// AssumeResource records that a fragment names a resource which it does not define, and
// returns the agent to give that.
func (t *Text) AssumeResource(id string) model.Agent {
	t.Assumef(model.AssumedConfiguration, []string{id}, "%s is an ordinary resource (the text names it, but does not define it)", id)
	return model.OCF("pacemaker", "Dummy")
}

// IsSlip reports whether a name is so close to a defined one that it is no other resource
// of a fragment. One that merely has another number is not.
func IsSlip(name string, defined []string) bool {
	const longest = 100 // comparing names takes the square of their length
	stem := func(id string) string { return strings.TrimRight(id, "0123456789") }
	others := slices.DeleteFunc(slices.Clone(defined), func(id string) bool { return stem(id) == stem(name) || len(id) > longest })
	_, found := suggest.Closest(name[:min(len(name), longest)], others)
	return found
}

// Local returns the node on which a line was typed, or nothing if its prompt does not
// tell. A prompt has only the first part of a node's name.
func (t *Text) Local(line int, nodes []string) string {
	host := t.Host(line)
	if i := slices.IndexFunc(nodes, func(node string) bool { return strings.HasPrefix(node, host+".") }); i >= 0 && host != "" && !slices.Contains(nodes, host) {
		return nodes[i]
	}
	return host
}
