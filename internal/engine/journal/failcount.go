package journal

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
)

// Update is a node attribute that was set.
type Update struct{ NodeID, Name, Value string }

// CountFailure raises the fail count for a result, if that is a failure. A fatal
// one counts as infinitely many.
func (n Node) CountFailure(result Result, fatal bool) []Update {
	if result.Code == model.ExitOK || result.Code == model.ExitNotRunning && result.Interval == 0 {
		return nil
	}
	suffix, count := result.counterName(), model.Infinity.String()
	if !fatal {
		count = strconv.FormatInt(n.counter(vocab.FailCountPrefix+suffix)+1, 10)
	}
	return []Update{n.setAttribute(vocab.FailCountPrefix+suffix, count), n.setAttribute(vocab.LastFailurePrefix+suffix, strconv.FormatInt(n.Stamp, 10))}
}

// CountMore raises a fail count as a real cluster does, without the oddities
// of Pacemaker's simulator.
func (n Node) CountMore(result Result, more model.Score) []Update {
	countName, timeName := vocab.FailCountPrefix+result.counterName(), vocab.LastFailurePrefix+result.counterName()
	var count model.Score
	n.RemoveAttributes(func(a model.Attr) bool {
		if a.Name == countName {
			count, _ = value.Score(a.Value)
		}
		return a.Name == countName || a.Name == timeName
	})
	return []Update{n.setAttribute(countName, count.Add(more).String()), n.setAttribute(timeName, strconv.FormatInt(n.Stamp, 10))}
}

func (r Result) counterName() string {
	return r.Resource + "#" + string(r.Operation) + "_" + strconv.FormatInt(int64(r.Interval), 10)
}

// counter reads an attribute as an integer. Pacemaker's simulator starts again
// from zero if it is INFINITY, or is set twice.
func (n Node) counter(name string) (count int64) {
	found := 0
	for _, set := range n.State().Attributes {
		for _, attr := range set.Attrs {
			if attr.Name == name {
				count, _ = value.Int(attr.Value)
				found++
			}
		}
	}
	if found != 1 {
		return 0
	}
	return count
}

// setAttribute goes by the pair's ID, as Pacemaker's simulator does. A pair of
// the same name under another ID stays, and since it comes first it wins.
func (n Node) setAttribute(name, text string) Update {
	s := n.State()
	if s.Attributes = slices.Clone(s.Attributes); len(s.Attributes) == 0 {
		s.Attributes = model.Sets{{ID: s.ID}}
	}
	set := &s.Attributes[0]
	attr := model.Attr{ID: xmlid.Sanitize(set.ID + "-" + name), Name: name, Value: text}
	set.Attrs = slices.Clone(set.Attrs)
	if i := slices.IndexFunc(set.Attrs, func(a model.Attr) bool { return a.ID == attr.ID || a.ID == "" && a.Name == name }); i >= 0 {
		set.Attrs[i] = attr
	} else {
		set.Attrs = append(set.Attrs, attr)
	}
	return Update{s.ID, name, text}
}
