package diagram

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/needs"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Kind says in a word or two what a resource is.
func Kind(r *pengine.ResourceStatus) string {
	switch {
	case r.Kind == pengine.Primitive:
		return r.Agent.Type
	case r.Kind == pengine.Clone && r.Promotable:
		return "promotable clone"
	}
	return string(r.Kind)
}

func colocationTerm(c pengine.Colocation, idle bool, dependent, primary end) Term {
	relation, on := "with", ""
	switch sameNode := c.NodeAttribute == "" || c.NodeAttribute == "#uname"; {
	case sameNode && c.Score < 0:
		relation = "apart from"
	case !sameNode && c.Score < 0:
		relation, on = "different "+c.NodeAttribute+" from", "on a"
	case !sameNode:
		relation, on = "same "+c.NodeAttribute+" as", "on the"
	}
	force, verb, score := Needs, "must run", ""
	switch {
	case idle:
		force, verb, score = Prefers, "is meant to run", "(no effect)"
	case c.Score <= -model.Infinity:
		force = Excludes
	case c.Score < model.Infinity:
		force, verb, score = Prefers, "prefers to run", "("+c.Score.String()+")"
	}
	role, primaryRole := roleWord(c.DependentRole), roleWord(c.PrimaryRole)
	return Term{
		Constraint: c.ID, Force: force,
		Label:    phrase(role, dependent.member, relation, primaryRole, primary.member, score),
		Sentence: phrase(role, dependent.name, verb, on, relation, primaryRole, primary.name, score),
	}
}

func roleWord(role model.Role) string {
	if role == model.Started {
		return ""
	}
	return strings.ToLower(string(role))
}

func forceOf(o state.Order) Force {
	switch {
	case needs.Binds(o):
		return Needs
	case needs.IsChoice(o):
		return NeedsOne
	case o.Kind == model.Mandatory:
		return Follows
	}
	return Prefers
}

func orderTerm(o pengine.Order, force Force, then, first end) Term {
	t := Term{Constraint: o.ID, Force: force}
	var thenAction, firstAction, optional string
	switch {
	case force == NeedsOne:
		optional = "(or another)"
	case o.Kind == model.Serialize:
		t.Label, t.Sentence = phrase(then.member, "in turn with", first.member), phrase(then.name, "takes turns with", first.name)
		return t
	case o.Kind == model.Optional:
		optional = "(optional)"
	}
	// On an arrow, "after" alone means one start after another.
	if o.ThenAction != model.Start {
		thenAction = string(o.ThenAction)
	}
	if o.FirstAction != model.Start || thenAction != "" {
		firstAction = string(o.FirstAction)
		if first.member != "" {
			firstAction += " of"
		}
	}
	t.Label = phrase(thenAction, then.member, "after", firstAction, first.member, optional)
	t.Sentence = phrase(then.name, does(o.ThenAction), "after", first.name, does(o.FirstAction), optional)
	return t
}

func does(action model.Action) string {
	if action == model.Promote || action == model.Demote {
		return "is " + string(action) + "d"
	}
	return string(action) + "s"
}

// phrase joins the words that are not empty.
func phrase(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
