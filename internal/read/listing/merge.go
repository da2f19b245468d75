package listing

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Merge returns one listing for several, of which the later ones have the last word.
// It takes their elements, so they are of no further use.
func Merge(pieces []*Listing) *Listing {
	merged := &Listing{items: map[Section][]*element{}, nodes: map[Section][]string{}, guessed: map[*element]bool{}}
	places := resourcePlaces{byID: map[string]*element{}, dropped: map[*element]bool{}}
	for _, piece := range pieces {
		merged.IsCut = merged.IsCut || piece.IsCut
		if piece.IsWhole() {
			merged.IsCut = false
			places.top, places.byID = nil, map[string]*element{}
		}
		places.add(piece.items[Resources], piece.guessed, merged.guessed)
		for section := Levels; section < corosyncNodes; section <<= 1 {
			if piece.Shows&section != 0 {
				merged.items[section] = nil
			}
			merged.items[section] = append(merged.items[section], piece.items[section]...)
		}
		maps.Copy(merged.nodes, piece.nodes)
		merged.Shows |= piece.Shows
		merged.Quorum = cmp.Or(piece.Quorum, merged.Quorum)
		merged.nodeLine = cmp.Or(piece.nodeLine, merged.nodeLine)
		merged.sorted = append(merged.sorted, piece.sorted...)
		merged.hidesAttribute = merged.hidesAttribute || piece.hidesAttribute
		merged.warnings = append(merged.warnings, piece.warnings...)
		merged.err = cmp.Or(merged.err, piece.err)
	}
	merged.items[Resources] = places.remaining()
	for _, section := range []Section{Levels, Locations, Orders, Colocations, Tickets, Tags} {
		merged.items[section] = withoutRepeats(merged.items[section])
	}
	return merged
}

// resourcePlaces keeps each resource where it was first listed, as it was last listed.
type resourcePlaces struct {
	top     []*element
	byID    map[string]*element
	dropped map[*element]bool
}

func (p *resourcePlaces) add(resources []*element, wasGuessed, guessed map[*element]bool) {
	for _, resource := range resources {
		place := p.byID[resource.ID()]
		if place == nil || p.dropped[place] {
			place = resource
			p.top = append(p.top, resource)
		} else {
			// It may have been a member of another, which a listing of it alone does not say.
			*place = *resource
		}
		guessed[place] = wasGuessed[resource]
		place.Walk(func(e *element) {
			if !isResource(e) {
				return
			}
			if earlier := p.byID[e.ID()]; earlier != nil && earlier != e {
				p.dropped[earlier] = true
			}
			p.byID[e.ID()], guessed[e] = e, guessed[e] || wasGuessed[e]
		})
	}
}

// remaining returns the top-level resources, without what has moved elsewhere and
// without groups and clones that this, or the end of the text, has left empty.
func (p *resourcePlaces) remaining() []*element {
	var isGone func(e *element) bool
	isGone = func(e *element) bool {
		e.Remove(func(child *element) bool { return isResource(child) && isGone(child) })
		return p.dropped[e] || e.Name != "primitive" && e.Name != "bundle" && !slices.ContainsFunc(e.Children, isResource)
	}
	return slices.DeleteFunc(p.top, isGone)
}

func isResource(e *element) bool {
	return slices.Contains([]string{"primitive", "group", "clone", "master", "bundle"}, e.Name)
}

// withoutRepeats keeps the last of the items that say the same, whatever their IDs.
func withoutRepeats(items []*element) []*element {
	last := make(map[string]*element, len(items))
	meanings := make(map[*element]string, len(items))
	for _, item := range items {
		meanings[item] = meaning(item)
		last[meanings[item]] = item
	}
	return slices.DeleteFunc(items, func(item *element) bool {
		twin := last[meanings[item]]
		return twin != item && (twin.ID() == item.ID() || twin.ID() == "" || item.ID() == "")
	})
}

func meaning(item *element) string {
	var text strings.Builder
	item.Walk(func(e *element) {
		text.WriteString("<" + e.Name)
		for _, attr := range e.Attrs {
			if attr.Name != "id" || len(e.Attrs) == 1 {
				text.WriteString(" " + attr.Name + "=" + attr.Value)
			}
		}
	})
	return text.String()
}
