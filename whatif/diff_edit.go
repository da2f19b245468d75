package whatif

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/whatif/internal/outline"
)

// Edit is a difference between two configurations, in one element. The IDs of sets,
// pairs and rules, the order of settings, and the ID of a constraint that is
// otherwise the same make no difference.
type Edit struct {
	Kind     EditKind      `json:"kind"`
	Element  ElementKind   `json:"element"`
	ID       string        `json:"id,omitempty"`
	Settings []SettingEdit `json:"settings,omitempty"`
}

// ElementKind is a part of a configuration.
type ElementKind string

// The kinds of element. The first four have no ID.
const (
	OptionsElement           ElementKind = "options"
	ResourceDefaultsElement  ElementKind = "resource-defaults"
	OperationDefaultsElement ElementKind = "operation-defaults"
	CorosyncElement          ElementKind = "corosync"
	NodeElement              ElementKind = "node"
	TemplateElement          ElementKind = "template"
	PrimitiveElement         ElementKind = "primitive"
	GroupElement             ElementKind = "group"
	CloneElement             ElementKind = "clone"
	BundleElement            ElementKind = "bundle"
	LocationElement          ElementKind = "location"
	ColocationElement        ElementKind = "colocation"
	OrderElement             ElementKind = "order"
	TicketElement            ElementKind = "ticket"
	TagElement               ElementKind = "tag"
	FencingLevelElement      ElementKind = "fencing-level"
	// ResourceElement is a top-level resource of any kind, which is [Reordered].
	ResourceElement ElementKind = "resource"
)

// EditKind is what has happened to an element or a setting.
type EditKind string

// The kinds of edit.
const (
	Added   EditKind = "added"
	Removed EditKind = "removed"
	Changed EditKind = "changed"
	// Reordered is a top-level resource that has moved past others, which can decide
	// a tie in placement.
	Reordered EditKind = "reordered"
)

// SettingEdit is a difference in one setting of an element.
type SettingEdit struct {
	Kind EditKind `json:"kind"`
	// Name is like "score", "meta.target-role", "params.ip" or "op monitor 10s.timeout".
	Name string `json:"name"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
	// Hidden says that Old and New are left empty because they may be passwords.
	Hidden bool `json:"hidden,omitempty"`
}

// String returns text such as "primitive db changed".
func (e Edit) String() string { return e.subject() + " " + string(e.Kind) }

func (e Edit) subject() string { return strings.TrimSpace(string(e.Element) + " " + e.ID) }

// String returns text such as "score: 50 -> 100", or "params.ip changed".
func (s SettingEdit) String() string {
	switch {
	case s.Hidden || s.Old+s.New == "":
		return s.Name + " " + string(s.Kind)
	case s.Kind == Changed:
		return s.Name + ": " + cmp.Or(s.Old, `""`) + " -> " + cmp.Or(s.New, `""`)
	case s.Kind == Removed:
		return s.Name + " removed (was " + s.Old + ")"
	}
	return s.Name + ": " + s.New
}

func editKind[T any](pair outline.Pair[T]) EditKind {
	switch {
	case pair.Old == nil:
		return Added
	case pair.New == nil:
		return Removed
	}
	return Changed
}

func editsBetween(before, after *outline.Outline, showValues bool) []Edit {
	edits := []Edit{}
	for _, elements := range outline.Compare(before, after) {
		element := cmp.Or(elements.New, elements.Old)
		edit := Edit{Kind: editKind(elements), Element: ElementKind(element.Kind), ID: element.ID}
		for _, settings := range outline.Settings(elements) {
			setting := cmp.Or(settings.New, settings.Old)
			hidden := !showValues && (setting.Secret || settings.Old != nil && settings.Old.Secret)
			s := SettingEdit{Kind: editKind(settings), Name: setting.Name, Hidden: hidden}
			if settings.Old != nil && !s.Hidden {
				s.Old = settings.Old.Value
			}
			if settings.New != nil && !s.Hidden {
				s.New = settings.New.Value
			}
			edit.Settings = append(edit.Settings, s)
		}
		edits = append(edits, edit)
	}
	for _, id := range outline.Reordered(before, after) {
		edits = append(edits, Edit{Kind: Reordered, Element: ResourceElement, ID: id})
	}
	return edits
}
