package listing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
)

const (
	// These have one group each.
	role   = `(?:(Started|Stopped|Promoted|Unpromoted|Master|Slave) )?`
	action = `(?:(start|stop|promote|demote) )?`
	quoted = `'([^']*)'`
	id     = `([\w.:-]+)`
)

func hasLocationSubject(l *Listing) bool { return l.section == Locations && l.subject != nil }
func inSetConstraint(l *Listing) bool    { return l.section&Constraints != 0 && l.subject != nil }

var constraintForms = []form{
	// The old layout.
	{
		pattern: whole(`Resource( pattern)?:(?: (\S+))?`), read: (*Listing).readLocationSubject,
		needsNext: pasted.NewPattern(`^\s*(?:(?:En|Dis)abled on|Constraint(?: \(expired\))?):`),
	},
	{pattern: whole(`(?:En|Dis)abled on:`), read: func(*Listing, []string) bool { return true }, fits: hasLocationSubject},
	{pattern: whole(`(?:Node|(?:En|Dis)abled on): ([^\s()]+)(\s*\(score:[^()]*\)(?:\s*\([^()]*\))*)`), read: (*Listing).readOldLocation, fits: hasLocationSubject},
	{pattern: whole(`(En|Dis)abled on: ([^\s()]+)` + idNote), read: (*Listing).readOldestLocation, fits: hasLocationSubject},
	{pattern: whole(`Constraint(?: \(expired\))?: ` + id + remarks), read: (*Listing).readOldRuleLocation, fits: hasLocationSubject},
	{pattern: whole(`()` + id + ` with ()` + id + `(\s*\((?:score:|[-+\dI])[^()]*\)(?:\s*\([^()]*\))*)`), read: (*Listing).readColocation},
	{pattern: whole(action + id + ` then ` + action + id + `(\s*\((?:kind:|score:|[MOS][a-z]+\))(?:[^()]*\))?(?:\s*\([^()]*\))*)`), read: (*Listing).readOrder},
	{pattern: whole(action + id + ` then ` + action + id + remarks), read: (*Listing).readOrder, fits: within(Orders)},
	{pattern: whole(`()` + id + ` with ()` + id + remarks), read: (*Listing).readColocation, fits: within(Colocations)},
	{pattern: whole(role + id + ` ((?:loss-policy=\S+ )?ticket=\S+(?: loss-policy=\S+)?)` + idNote), read: (*Listing).readOldTicket, fits: within(Tickets)},
	{pattern: whole(`Resource Sets:`), read: func(*Listing, []string) bool { return true }, fits: within(Constraints)},
	{pattern: whole(`set \S.*`), read: (*Listing).readOldSets, fits: within(Constraints), openEnded: true},

	// The new layout.
	{pattern: whole(role + `resource (pattern )?` + quoted + ` (prefers|avoids) node ` + quoted + ` with score ([-+]?\w+)` + remarks), read: (*Listing).readLocation},
	{pattern: whole(role + `resource ` + quoted + ` with ` + role + `resource ` + quoted + remarks), read: (*Listing).readNewColocation},
	{pattern: whole(action + `resource ` + quoted + ` then ` + action + `resource ` + quoted + remarks), read: (*Listing).readOrder},
	{pattern: whole(role + `resource ` + quoted + ` depends on ticket ` + quoted + remarks), read: (*Listing).readTicket},
	{pattern: whole(role + `resource (pattern )?` + quoted + remarks), read: (*Listing).readRuleLocation, fits: within(Locations)},
	{pattern: whole(`Set Constraint:(?: (\S+))?`), read: (*Listing).readSetConstraint, fits: within(Constraints)},
	{pattern: whole(`Resource Set:(?: (\S+))?`), read: (*Listing).readResourceSet, fits: inSetConstraint},
	{pattern: whole(`Resources: ('[^']*'(?:, '[^']*')*)`), read: (*Listing).readMembers, fits: inSetConstraint},
}

// constrain adds a constraint, and makes its section the present one.
func (l *Listing) constrain(section Section, attrs ...string) *element {
	subject := l.subject
	l.enter(section)
	if section == Locations {
		l.subject = subject
	}
	return l.add(section, l.element(constraintName(section), attrs...))
}

func constraintName(section Section) string {
	switch section {
	case Locations:
		return "rsc_location"
	case Orders:
		return "rsc_order"
	case Colocations:
		return "rsc_colocation"
	}
	return "rsc_ticket"
}

// resourceKey returns the attribute by which a location names its resources.
func resourceKey(patternWord string) string {
	if patternWord != "" {
		return "rsc-pattern"
	}
	return "rsc"
}

const setLocation = `a location constraint with resource sets is left out, because a listing does not show it in full; "pcs cluster cib" does`

func (l *Listing) readLocationSubject(m []string) bool {
	l.enter(Locations)
	l.subject = l.element("rsc_location", resourceKey(m[1]), m[2])
	if m[2] == "" {
		l.warn(setLocation)
	}
	return true
}

// locate adds a location for the subject, unless that is not shown.
func (l *Listing) locate(attrs ...string) *element {
	if len(l.subject.Attrs) == 0 {
		return l.element("rsc_location")
	}
	return l.constrain(Locations, l.subject.Attrs[0].Name, l.subject.Attrs[0].Value).With(attrs...)
}

func (l *Listing) readOldLocation(m []string) bool {
	l.annotate(l.locate("node", m[1]), m[2])
	return true
}

// readOldestLocation reads a line of the first releases, which left out an infinite score.
func (l *Listing) readOldestLocation(m []string) bool {
	score := "INFINITY"
	if m[1] == "Dis" {
		score = "-INFINITY"
	}
	l.locate("node", m[2], "score", score, "id", m[3])
	return true
}

func (l *Listing) readOldRuleLocation(m []string) bool {
	l.ruled(l.locate("id", m[1]), m[2])
	return true
}

// ruled makes a location the owner of the rules that follow.
func (l *Listing) ruled(location *element, remarks string) {
	l.annotate(location, remarks)
	l.rules = []opened{{element: location}}
}

func (l *Listing) readLocation(m []string) bool {
	score := strings.TrimPrefix(m[6], "+")
	if m[4] == "avoids" {
		score = strings.TrimPrefix("-"+score, "--")
	}
	l.annotate(l.constrain(Locations, resourceKey(m[2]), m[3], "role", m[1], "node", m[5], "score", score), m[7])
	return true
}

func (l *Listing) readRuleLocation(m []string) bool {
	l.ruled(l.constrain(Locations, resourceKey(m[2]), m[3], "role", m[1]), m[4])
	return true
}

func (l *Listing) readColocation(m []string) bool {
	l.annotate(l.constrain(Colocations, "rsc-role", m[1], "rsc", m[2], "with-rsc-role", m[3], "with-rsc", m[4], "score", "INFINITY"), m[5])
	return true
}

func (l *Listing) readNewColocation(m []string) bool {
	l.hidesAttribute = true
	return l.readColocation(m)
}

func (l *Listing) readOrder(m []string) bool {
	l.annotate(l.constrain(Orders, "first-action", m[1], "first", m[2], "then-action", m[3], "then", m[4]), m[5])
	return true
}

func (l *Listing) readOldTicket(m []string) bool {
	l.describe(l.constrain(Tickets, "rsc-role", m[1], "rsc", m[2]), m[3], m[4])
	return true
}

func (l *Listing) readTicket(m []string) bool {
	l.annotate(l.constrain(Tickets, "rsc-role", m[1], "rsc", m[2], "ticket", m[3]), m[4])
	return true
}

// setConstraint adds a constraint that has resource sets, if it can be of use.
func (l *Listing) setConstraint(id string) *element {
	if l.section == Locations {
		l.warn(setLocation)
		return l.element("rsc_location")
	}
	return l.constrain(l.section, "id", id)
}

// readOldSets reads "set a b sequential=false (id:x) set c setoptions score=1 (id:y)".
func (l *Listing) readOldSets(m []string) bool {
	if pasted.IsProse(m[0]) {
		return false
	}
	constraint := l.setConstraint("")
	current := constraint
	for word := range strings.FieldsSeq(strings.ReplaceAll(m[0], "(id: ", "(id:")) {
		id, isID := strings.CutPrefix(word, "(id:")
		name, value, isPair := strings.Cut(word, "=")
		switch {
		case word == "set":
			current = l.element("resource_set")
			constraint.Add(current)
		case word == "setoptions":
			current = constraint
		case isID:
			// After the last set's ID comes the constraint's.
			current.Set("id", strings.TrimSuffix(id, ")"))
			current = constraint
		case isPair:
			l.setAttribute(current, pair{name, value})
		case current != constraint:
			current.Add(l.element("resource_ref", "id", word))
		}
	}
	// A mailer may have wrapped the line just before a pair.
	l.describe(current, "", "")
	return true
}

func (l *Listing) readSetConstraint(m []string) bool {
	constraint := l.setConstraint(m[1])
	l.subject = constraint
	l.describe(constraint, "", "")
	return true
}

func (l *Listing) readResourceSet(m []string) bool {
	set := l.element("resource_set", "id", m[1])
	l.subject.Add(set)
	l.describe(set, "", "")
	return true
}

func (l *Listing) readMembers(m []string) bool {
	if len(l.subject.Children) == 0 {
		return false
	}
	set := l.subject.Children[len(l.subject.Children)-1]
	members := strings.Split(strings.ReplaceAll(m[1], "'", ""), ", ")
	for _, member := range members {
		set.Add(l.element("resource_ref", "id", member))
	}
	if len(members) > 1 && slices.IsSorted(members) && l.section&(Orders|Colocations) != 0 {
		l.sorted = append(l.sorted, set)
	}
	return true
}

// generatedID returns the ID that pcs gives a constraint for which none is named.
func generatedID(e *element) string {
	if set := e.Child("resource_set"); set != nil {
		return xmlid.Stripped(strings.TrimPrefix(e.Name, "rsc_") + "_set_" + initials(e))
	}
	var parts []string
	switch e.Name {
	case "rsc_location":
		parts = []string{"location", cmp.Or(e.Get("rsc"), e.Get("rsc-pattern")), e.Get("node"), e.Get("score")}
		// The commands that move a resource are the only ones that name the started role.
		if e.Get("role") != "" && e.Get("score") == "-INFINITY" {
			parts = []string{vocab.BanID(e.Get("rsc"), e.Get("node"))}
		} else if e.Get("role") != "" && e.Get("score") == "INFINITY" {
			parts = []string{vocab.MoveID(e.Get("rsc"))}
		}
	case "rsc_colocation":
		parts = []string{"colocation", e.Get("rsc"), e.Get("with-rsc"), e.Get("score")}
	case "rsc_order":
		parts = []string{"order", e.Get("first"), e.Get("then"), strings.Replace(cmp.Or(e.Get("score"), e.Get("kind"), "Mandatory"), "Mandatory", "mandatory", 1)}
	default:
		parts = []string{"ticket", e.Get("ticket"), e.Get("rsc"), e.Get("rsc-role")}
	}
	return xmlid.Stripped(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "-"))
}

// initials returns the first and last character of a constraint's first three resources.
func initials(constraint *element) string {
	var text string
	constraint.Walk(func(e *element) {
		if name := e.ID(); e.Name == "resource_ref" && name != "" && len(text) < 6 {
			text += name[:1] + name[len(name)-1:]
		}
	})
	return text
}
