package diagram

import (
	"slices"
	"strings"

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

func colocationForce(score model.Score) Force {
	switch {
	case score >= model.Infinity:
		return Needs
	case score <= -model.Infinity:
		return Excludes
	}
	return Prefers
}

func colocationLabel(c pengine.Colocation, dependent, primary string) string {
	relation, score := "with", ""
	switch sameNode := c.NodeAttribute == "" || c.NodeAttribute == "#uname"; {
	case sameNode && c.Score < 0:
		relation = "apart from"
	case !sameNode && c.Score < 0:
		relation = "other " + c.NodeAttribute + " than"
	case !sameNode:
		relation = "same " + c.NodeAttribute + " as"
	}
	if colocationForce(c.Score) == Prefers {
		score = "(" + c.Score.String() + ")"
	}
	return phrase(roleWord(c.DependentRole), dependent, relation, roleWord(c.PrimaryRole), primary, score)
}

func roleWord(role model.Role) string {
	if role == model.Started {
		return ""
	}
	return strings.ToLower(string(role))
}

func orderLabel(o pengine.Order, then, first string) string {
	if o.Kind == model.Serialize {
		return phrase(then, "in turn with", first)
	}
	var thenAction, firstAction, optional string
	if o.ThenAction != model.Start {
		thenAction = string(o.ThenAction)
	}
	if o.FirstAction != model.Start || thenAction != "" {
		if firstAction = string(o.FirstAction); first != "" {
			firstAction += " of"
		}
	}
	if o.Kind == model.Optional {
		optional = "(optional)"
	}
	return phrase(thenAction, then, "after", firstAction, first, optional)
}

// phrase joins the words that are not empty.
func phrase(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
