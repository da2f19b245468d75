package crmsh

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pacesim/pacesim/internal/text/suggest"
)

// config is the configuration that statements and commands build up.
type config struct {
	*file
	// byID holds all that can be named, members of containers too, except nodes.
	byID map[string]*element
	// rank orders the objects that stand directly in a section.
	rank     map[*element]int
	nextRank int
	// created is the order in which ids are generated.
	created     []*element
	nodesByName map[string]*element
	nodesByID   map[string]*element
	// declared are the nodes known only from the "# nodes:" line, whose ids give way.
	declared    map[*element]bool
	constraints []*element // and tags, which name resources too
	// elements and steps measure the input against the limits.
	elements, steps int
}

const topologyID = "fencing_topology"

func newConfig(f *file) *config {
	return &config{
		file:        f,
		byID:        map[string]*element{},
		rank:        map[*element]int{},
		nodesByName: map[string]*element{},
		nodesByID:   map[string]*element{},
		declared:    map[*element]bool{},
	}
}

// objects returns what stands directly in a section, in order.
func (c *config) objects() []*element {
	return slices.SortedFunc(maps.Keys(c.rank), func(a, b *element) int { return cmp.Compare(c.rank[a], c.rank[b]) })
}

// nodes returns the nodes in order.
func (c *config) nodes() []*element {
	return slices.DeleteFunc(c.objects(), func(e *element) bool { return e.name != "node" })
}

// place puts an object at the end of its section.
func (c *config) place(e *element) {
	c.rank[e] = c.nextRank
	c.nextRank++
}

// creationOrder is the order in which a listing's kinds of object are created.
func creationOrder(e *element) int {
	for i, names := range []string{
		"node", "template", "primitive", "bundle", "group", "master", "clone", monitorStub, "tag",
		"rsc_location rsc_colocation rsc_order",
	} {
		if isOneOf(e.name, names) {
			return i
		}
	}
	return 100
}

// createAll takes in a listing, whose references may point forward.
func (c *config) createAll(objects []*element) error {
	slices.SortStableFunc(objects, func(a, b *element) int { return cmp.Compare(creationOrder(a), creationOrder(b)) })
	for _, e := range objects {
		if err := c.create(e); err != nil {
			return err
		}
	}
	return nil
}

// create takes in what one statement made.
func (c *config) create(e *element) error {
	for range e.tree() {
		c.elements++
	}
	if err := c.checkLimits(e.at); err != nil {
		return err
	}
	switch e.name {
	case "node":
		return c.createNode(e)
	case monitorStub:
		return c.addMonitor(e)
	case "fencing-topology":
		if err := c.completeTopology(e); err != nil {
			return err
		}
		return c.register(topologyID, e)
	case "cluster_property_set":
		return c.createSet(e)
	case "rsc_defaults", "op_defaults":
		// Each set keeps its parent, which says to which section it belongs.
		for _, set := range e.children {
			if err := c.createSet(set); err != nil {
				return err
			}
		}
		return nil
	case skippedStub:
		if c.byID[e.id()] == nil {
			c.byID[e.id()] = e // so that it can be deleted
		}
		return nil
	case "tag", "rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket":
		c.constraints = append(c.constraints, e)
	}
	if err := c.register(e.id(), e); err != nil {
		return err
	}
	return c.adoptMembers(e)
}

func (c *config) checkLimits(at position) error {
	switch {
	case c.elements > maxElements:
		return problemAt(at, "the configuration has more than %d elements", maxElements)
	case c.steps > maxSteps:
		return problemAt(at, "too many commands edit a configuration this large; give the output of \"crm configure show\" instead")
	}
	return nil
}

func (c *config) register(id string, e *element) error {
	if earlier := c.byID[id]; earlier != nil && earlier.name != skippedStub {
		first, second := earlier.at, e.at
		if first.line > second.line {
			first, second = second, first
		}
		return problemAt(second, "%s is already defined on line %d", quoted(id), first.line)
	}
	if id != "" {
		c.byID[id] = e
	}
	c.place(e)
	c.created = append(c.created, e)
	return nil
}

// find returns the object that w names, which must be of one of the kinds.
func (c *config) find(w word, what, names string) (*element, error) {
	e := c.byID[w.text]
	if e != nil && (names == "" || isOneOf(e.name, names)) {
		return e, nil
	}
	if e != nil {
		return nil, problemAt(w.at, "%s, defined on line %d, is not a %s", quoted(w.text), e.at.line, what)
	}
	var candidates []string
	for id, e := range c.byID {
		if names == "" || isOneOf(e.name, names) {
			candidates = append(candidates, id)
		}
	}
	return nil, unknown(w, what, candidates)
}

func unknown(w word, what string, candidates []string) error {
	const longest = 100 // comparing names takes the square of their length
	if len(w.text) > longest {
		candidates = nil
	}
	slices.Sort(candidates)
	return problemAt(w.at, "there is no %s %s%s", what, quoted(w.text), suggest.Hint(w.text, candidates))
}

// adoptMembers moves into a container the resources that it names. One written
// as XML holds copies instead, which give way to statements of their own.
func (c *config) adoptMembers(container *element) error {
	what, names := "primitive", "primitive"
	if isOneOf(container.name, "clone master") {
		what, names = "primitive or group", "primitive group"
	}
	for i, stub := range container.children {
		isCopy := isOneOf(stub.name, names) && stub.id() != ""
		if isCopy && c.byID[stub.id()] == nil {
			c.byID[stub.id()] = stub
			if err := c.adoptMembers(stub); err != nil {
				return err
			}
			continue
		}
		if !isCopy && stub.name != memberStub {
			continue
		}
		member, err := c.find(word{text: stub.id(), at: stub.at}, what, names)
		if err != nil {
			return err
		}
		if member.parent != nil || member == container {
			return problemAt(stub.at, "%s is already in %s", quoted(member.id()), quoted(cmp.Or(member.parent, container).id()))
		}
		if isCopy && essence(stub, nil) == essence(member, nil) {
			// The copy says the same, and has the ids that the statement leaves out.
			c.replace(member, stub)
			continue
		}
		if isCopy {
			c.warn(stub.at, "this copy of %s differs from the statement on line %d, which is used", quoted(stub.id()), member.at.line)
		}
		delete(c.rank, member)
		container.children[i], member.parent = member, container
	}
	return nil
}

func (c *config) replace(old, replacement *element) {
	delete(c.rank, old)
	for e := range replacement.tree() {
		if isOneOf(e.name, resourceElements) {
			if earlier := c.byID[e.id()]; earlier != nil {
				e.at = earlier.at
			}
			c.byID[e.id()] = e
		}
	}
}

func (c *config) addMonitor(stub *element) error {
	primitive, err := c.find(word{text: stub.id(), at: stub.at}, "primitive", "primitive template")
	if err != nil {
		return err
	}
	c.steps += len(primitive.children)
	list := primitive.ensure("operations", stub.at)
	if list.has("id-ref") {
		return problemAt(stub.at, "%s uses the operations of another primitive", quoted(stub.id()))
	}
	list.add(stub.children[0])
	return nil
}

// isPlainSet reports whether a set holds its own pairs, and always applies.
func isPlainSet(set *element) bool {
	return !set.has("id-ref") && !set.has("score") && set.child("rule") == nil
}

func (c *config) createSet(set *element) error {
	known := c.byID[set.id()]
	if known == nil || sectionOf(known) != sectionOf(set) {
		return c.register(set.id(), set)
	}
	c.mergeSet(known, set)
	return c.checkLimits(set.at)
}

// mergeSet gives known names their new values, and appends the others.
func (c *config) mergeSet(into, from *element) {
	into.setIfAny("score", from.get("score"))
	for _, child := range from.children {
		if c.steps += len(into.children); c.steps > maxSteps {
			return // the caller reports it
		}
		known := slices.IndexFunc(into.children, func(e *element) bool {
			return e.name == child.name && (e.name == "rule" || child.has("name") && e.get("name") == child.get("name"))
		})
		if known < 0 {
			into.add(child)
			continue
		}
		if !child.has("id") && !child.has("id-ref") {
			child.setIfAny("id", into.children[known].id())
		}
		into.children[known], child.parent = child, into
	}
}
