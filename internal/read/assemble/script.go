package assemble

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
)

// wordsOf returns the words of a statement, or the arguments of a command, without
// the level that the crm shell takes statements at.
func wordsOf(part *post.Part) []string {
	if part.Kind == post.Statement {
		return strings.Fields(part.Text)
	}
	args := part.Arguments()
	if len(args) > 0 && part.Tool == post.Crm && strings.HasPrefix(args[0], "conf") {
		return args[1:]
	}
	return args
}

// subjectOf returns the crm shell's keyword for what a statement or command defines,
// and the ID of that. It returns nothing for any other command.
func subjectOf(part *post.Part) (keyword, id string) {
	words := wordsOf(part)
	switch {
	case part.Kind == post.Shell || len(words) < 2:
	case words[0] == "monitor":
		return words[0], "" // it adds to a primitive, and does not define that again
	case part.Tool == post.Pcs && words[1] == "create" && len(words) > 2:
		return "primitive", words[2]
	case part.Kind == post.Statement, part.Tool == post.Crm && len(words) < len(part.Arguments()) && post.IsKeyword(words[0]):
		return words[0], words[1]
	}
	return "", ""
}

// script returns the parts that are meant for a tool, but for the commands that operate
// the cluster once it has been configured.
func (a *assembly) script(tool post.Tool) []*post.Part {
	parts := slices.DeleteFunc(a.Of(post.Statement, post.Command, post.Shell), func(part *post.Part) bool {
		return part.Tool != tool && part.Tool != "" || part.Mentioned || part.Failed()
	})
	parts = slices.DeleteFunc(parts, func(part *post.Part) bool { return part.OnlyActs() || part.NeedsPlace() })
	end := len(parts)
	for end > 0 && (parts[end-1].Operates() || parts[end-1].Tool == "") {
		end--
	}
	return parts[:end]
}

// withoutRepeats keeps the last of the parts that have one key, unless that is empty.
func withoutRepeats(parts []*post.Part, key func(*post.Part) string) []*post.Part {
	last := map[string]*post.Part{}
	for _, part := range parts {
		last[key(part)] = part
	}
	return slices.DeleteFunc(slices.Clone(parts), func(part *post.Part) bool { return key(part) != "" && last[key(part)] != part })
}

// crmText is the statements and commands of the crm shell.
func (a *assembly) crmText() form {
	parts := lastShown(a.script(post.Crm))
	shownAt := 0
	for _, part := range parts {
		if keyword, _ := subjectOf(part); keyword == "primitive" && part.Kind == post.Statement {
			shownAt = part.First
		}
	}
	parts = slices.DeleteFunc(parts, func(part *post.Part) bool {
		if keyword, _ := subjectOf(part); keyword != "" || part.Kind == post.Shell {
			return false
		}
		if part.SetsMembership() {
			return false // which no configuration of the crm shell shows
		}
		// What was done before the configuration was shown is in it.
		return part.First < shownAt || !pasted.IsOneOf(wordsOf(part)[0], "resource node cluster maintenance delete rename modgroup erase")
	})
	return form{parts: parts, size: definitions(parts), read: a.withoutBroken(a.readCrm)}
}

// lastShown drops a configuration that is shown again in full, as it is after a change.
func lastShown(parts []*post.Part) []*post.Part {
	start, nodes := 0, map[string]bool{}
	var starts []int
	for i, part := range parts {
		if keyword, _ := subjectOf(part); keyword == "node" && part.Kind == post.Statement {
			if nodes[part.Text] {
				starts, nodes = append(starts, i), map[string]bool{}
			}
			nodes[part.Text] = true
		}
	}
	largest := 0
	for i, from := range append([]int{0}, starts...) {
		to := len(parts)
		if i < len(starts) {
			to = starts[i]
		}
		if size := definitions(parts[from:to]); size >= largest {
			start, largest = from, size
		}
	}
	return parts[start:]
}

// withoutBroken returns a reader that leaves out the statements and commands which have
// been cut so short that they make no sense.
func (a *assembly) withoutBroken(read reader) reader {
	return func(parts []*post.Part) (*model.Cluster, rebuild.Whole, error) {
		for dropped := 0; ; dropped++ {
			cluster, whole, err := read(parts)
			located, _ := errors.AsType[*model.ReadError](err)
			i := slices.IndexFunc(parts, func(part *post.Part) bool { return located != nil && part.IsCut && part.First == located.Line })
			if i < 0 || dropped == mostCut {
				return cluster, whole, err
			}
			a.notes.Warn(model.Warning{Kind: model.Ignored, Position: located.Position, Message: "this is left out, because it is not whole: " + located.Err.Error()})
			parts = slices.Delete(slices.Clone(parts), i, i+1)
		}
	}
}

func (a *assembly) readCrm(parts []*post.Part) (*model.Cluster, rebuild.Whole, error) {
	parts = withoutRepeats(parts, func(part *post.Part) string {
		switch keyword, id := subjectOf(part); keyword {
		case "", "xml", "fencing_topology", "property", "rsc_defaults", "op_defaults":
			return ""
		case "node":
			return keyword + " " + cmp.Or(nodeNameIn(wordsOf(part)), id)
		default:
			return id
		}
	})
	// The members of a group or clone may have been cut out, or be in another form.
	defined := map[string]bool{}
	for _, part := range parts {
		_, id := subjectOf(part)
		defined[id] = true
	}
	text := layOut(parts) + "\n"
	var sketched []string
	agents := a.knownAgents()
	for _, part := range parts {
		if keyword, _ := subjectOf(part); !slices.Contains([]string{"group", "clone", "ms", "master"}, keyword) {
			continue
		}
		for _, id := range wordsOf(part)[2:] {
			if id == "meta" || id == "params" || !xmlid.Valid(id) {
				break
			}
			if agent, isKnown := agents[id]; (isKnown || a.IsCut) && !defined[id] {
				defined[id], sketched = true, append(sketched, id)
				text += fmt.Sprintf("primitive %s %s\n", id, cmp.Or(agent, rebuild.UnknownAgent))
				a.notes.Define(id, part.First)
			}
		}
	}
	cluster, err := crmsh.ParseAt(a.Name, withNodes(text, a.nodeNames()), a.now)
	if err == nil && len(sketched) > 0 && a.cluster == nil {
		a.assume(model.AssumedConfiguration, sketched, "%s, which the text does not define, %s no settings of note",
			prose.Some(sketched, 4), prose.Agree(len(sketched), "has", "have"))
	}
	// Only the cluster sets its version, so a set that has one was shown, and not typed.
	isShown := err == nil && edit.HasOption(cluster, "dc-version")
	return cluster, rebuild.Whole{Options: isShown}, err
}

// nodeNameIn returns the word after the ID in a node's statement, if that has both.
func nodeNameIn(words []string) string {
	if len(words) > 2 && (strings.HasSuffix(words[1], ":") || strings.Contains(words[1], "=")) {
		return words[2]
	}
	return ""
}

// withNodes returns a text in crm or pcs syntax that has the given nodes, unless it
// names its own.
func withNodes(text string, names []string) string {
	if len(names) == 0 {
		return text
	}
	return text + "\n\n# nodes: " + strings.Join(names, " ") + "\n"
}

// nodeNames returns the nodes that are known so far.
func (a *assembly) nodeNames() (names []string) {
	if a.cluster == nil || len(a.cluster.Nodes) == 0 {
		if listed, _ := pasted.ListedNodes(a.Lines); len(listed) > 0 {
			return listed
		}
		if a.state.report == nil && a.state.hana == nil {
			return namesIn(a.corosync)
		}
		return a.state.nodeNames()
	}
	for _, node := range a.cluster.Nodes {
		names = append(names, node.Name)
	}
	return names
}

// knownAgents returns each resource that is known so far, with its agent.
func (a *assembly) knownAgents() map[string]model.Agent {
	agents := map[string]model.Agent{}
	if a.state.report != nil {
		for shown := range a.state.report.All() {
			if id := value.BaseName(shown.ID); shown.Kind != status.Instance || agents[id].Type == "" {
				agents[id] = cmp.Or(shown.Agent, rebuild.UnknownAgent)
			}
		}
	}
	if a.cluster != nil {
		for resource := range a.cluster.AllResources() {
			agents[resource.ResourceID()] = rebuild.UnknownAgent
		}
	}
	return agents
}

// pcsText is the commands of pcs.
func (a *assembly) pcsText() form {
	parts := a.script(post.Pcs)
	return form{parts: parts, size: definitions(parts), read: a.withoutBroken(a.readPcs)}
}

func (a *assembly) readPcs(parts []*post.Part) (*model.Cluster, rebuild.Whole, error) {
	// A command that is quoted again would fail the second time.
	seen := map[string]bool{}
	parts = slices.DeleteFunc(slices.Clone(parts), func(part *post.Part) bool {
		if args := part.Arguments(); slices.Contains(args, "delete") || slices.Contains(args, "remove") || part.Operates() {
			clear(seen) // it may have undone the first
			return false
		}
		defer func() { seen[part.Text] = true }()
		return seen[part.Text] && part.Kind == post.Command
	})

	// pcs wants the resources of a constraint to exist, so they do while it is read.
	known, created, standIns := a.knownAgents(), map[string]bool{}, map[string]bool{}
	var preamble strings.Builder
	for _, part := range parts {
		args := part.Arguments()
		if part.Kind != post.Command || args[0] != "constraint" {
			for word := range strings.FieldsFuncSeq(part.Text, func(r rune) bool { return !xmlid.Allows(r) }) {
				created[word], created[word+"-clone"], created[word+"-master"] = true, true, true
			}
			continue
		}
		for _, id := range args {
			if _, isKnown := known[id]; isKnown && !created[id] && xmlid.ValidASCII(id) {
				created[id], standIns[id] = true, true
				fmt.Fprintf(&preamble, "pcs resource create %s %s; ", id, rebuild.UnknownAgent)
			}
		}
	}
	cluster, err := pcs.ParseAt(a.Name, withNodes(preamble.String()+layOut(parts), a.nodeNames()), a.now)
	if err != nil {
		return nil, rebuild.Whole{}, err
	}
	cluster.Resources = slices.DeleteFunc(cluster.Resources, func(r model.Resource) bool { return standIns[r.ResourceID()] })
	return cluster, rebuild.Whole{}, nil
}
