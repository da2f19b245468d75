package crmsh

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pacesim/pacesim/internal/read/pasted"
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
	// parents has the container of each member, and the section of each set of defaults.
	parents map[*element]*element
	// fragment says that the text does not tell which nodes there are. What it only
	// names is then assumed.
	fragment bool
	assumed  map[*element]bool
	// unplaced has the resources of the moves and bans that name no node, until they are cleared.
	unplaced []word
	// updating says that a second definition of an id replaces the first.
	updating bool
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
		parents:     map[*element]*element{},
		assumed:     map[*element]bool{},
		declared:    map[*element]bool{},
	}
}

// objects returns what stands directly in a section, in order.
func (c *config) objects() []*element {
	return slices.SortedFunc(maps.Keys(c.rank), func(a, b *element) int { return cmp.Compare(c.rank[a], c.rank[b]) })
}

// nodes returns the nodes in order.
func (c *config) nodes() []*element {
	return slices.DeleteFunc(c.objects(), func(e *element) bool { return e.Name != "node" })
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
		if pasted.IsOneOf(e.Name, names) {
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
	for range tree(e) {
		c.elements++
	}
	if err := c.checkLimits(placeOf(e)); err != nil {
		return err
	}
	id := e.ID()
	if e.Name == "fencing-topology" {
		id = topologyID
	}
	old := c.byID[id]
	isMerged := pasted.IsOneOf(e.Name, "node cluster_property_set rsc_defaults op_defaults "+monitorStub+" "+skippedStub)
	if old != nil && !isMerged && old.Name == e.Name && (c.updating || c.assumed[old]) {
		if id == topologyID {
			return cmp.Or(c.completeTopology(e), c.supersede(old, e))
		}
		return c.supersede(old, e)
	}
	switch e.Name {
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
		for _, set := range e.Children {
			c.parents[set] = e
			if err := c.createSet(set); err != nil {
				return err
			}
		}
		return nil
	case skippedStub:
		if c.byID[e.ID()] == nil {
			c.byID[e.ID()] = e // so that it can be deleted
		}
		return nil
	case "tag", "rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket":
		c.constraints = append(c.constraints, e)
	}
	if err := c.register(e.ID(), e); err != nil {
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
	if earlier := c.byID[id]; earlier != nil && earlier.Name != skippedStub {
		first, second := placeOf(earlier), placeOf(e)
		if first > second {
			first, second = second, first
		}
		if first == 0 {
			return problemAt(second, "%s is already defined", quoted(id))
		}
		return problemAt(second, "%s is already defined on line %d", quoted(id), first.Line())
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
	if e == nil && pasted.IsOneOf("primitive", names) {
		e = c.assumeResource(w, names)
	}
	if e != nil && (names == "" || pasted.IsOneOf(e.Name, names)) {
		return e, nil
	}
	if e != nil {
		return nil, problemAt(w.at, "%s, defined on line %d, is not a %s", quoted(w.text), placeOf(e).Line(), what)
	}
	var candidates []string
	for id, e := range c.byID {
		if names == "" || pasted.IsOneOf(e.Name, names) {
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
	if pasted.IsOneOf(container.Name, "clone master") {
		what, names = "primitive or group", "primitive group"
	}
	for i, stub := range container.Children {
		isCopy := pasted.IsOneOf(stub.Name, names) && stub.ID() != ""
		if isCopy && c.byID[stub.ID()] == nil {
			c.byID[stub.ID()], c.parents[stub] = stub, container
			if err := c.adoptMembers(stub); err != nil {
				return err
			}
			continue
		}
		if !isCopy && stub.Name != memberStub {
			continue
		}
		member, err := c.find(word{text: stub.ID(), at: placeOf(stub)}, what, names)
		if err != nil {
			return err
		}
		if c.parents[member] != nil || member == container {
			return problemAt(placeOf(stub), "%s is already in %s", quoted(member.ID()), quoted(cmp.Or(c.parents[member], container).ID()))
		}
		if isCopy && essence(stub, nil) == essence(member, nil) {
			// The copy says the same, and has the ids that the statement leaves out.
			c.replace(member, stub)
			c.parents[stub] = container
			continue
		}
		if isCopy {
			c.warn(placeOf(stub), "this copy of %s differs from the statement on line %d, which is used", quoted(stub.ID()), placeOf(member).Line())
		}
		delete(c.rank, member)
		container.Children[i], c.parents[member] = member, container
	}
	return nil
}

func (c *config) replace(old, replacement *element) {
	delete(c.rank, old)
	for e := range tree(replacement) {
		if pasted.IsOneOf(e.Name, resourceElements) {
			if earlier := c.byID[e.ID()]; earlier != nil {
				e.Offset = earlier.Offset
			}
			c.byID[e.ID()] = e
			for _, member := range childrenOf(e, resourceElements) {
				c.parents[member] = e
			}
		}
	}
}

func (c *config) addMonitor(stub *element) error {
	primitive, err := c.find(word{text: stub.ID(), at: placeOf(stub)}, "primitive", "primitive template")
	if err != nil {
		return err
	}
	c.steps += len(primitive.Children)
	list := ensure(primitive, "operations", placeOf(stub))
	if list.Has("id-ref") {
		return problemAt(placeOf(stub), "%s uses the operations of another primitive", quoted(stub.ID()))
	}
	list.Add(stub.Children[0])
	return nil
}

// isPlainSet reports whether a set holds its own pairs, and always applies.
func isPlainSet(set *element) bool {
	return !set.Has("id-ref") && !set.Has("score") && set.Child("rule") == nil
}

func (c *config) createSet(set *element) error {
	known := c.byID[set.ID()]
	if known == nil || c.sectionOf(known) != c.sectionOf(set) {
		return c.register(set.ID(), set)
	}
	c.mergeSet(known, set)
	return c.checkLimits(placeOf(set))
}

// mergeSet gives known names their new values, and appends the others.
func (c *config) mergeSet(into, from *element) {
	setIfAny(into, "score", from.Get("score"))
	for _, child := range from.Children {
		c.steps += len(into.Children)
		if c.steps > maxSteps {
			return // the caller reports it
		}
		known := slices.IndexFunc(into.Children, func(e *element) bool {
			return e.Name == child.Name && (e.Name == "rule" || child.Has("name") && e.Get("name") == child.Get("name"))
		})
		if known < 0 {
			into.Add(child)
			continue
		}
		if !child.Has("id") && !child.Has("id-ref") {
			setIfAny(child, "id", into.Children[known].ID())
		}
		into.Children[known] = child
	}
}
