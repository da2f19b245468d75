package crmsh

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentname"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

// formatter words one element as a statement. It does its best without looking
// for what the syntax cannot say: the writer finds that out by reading it back.
type formatter struct {
	// needed are the ids that something refers to. Other generated ids are left out.
	needed map[string]bool
	text   strings.Builder
	fresh  bool
}

// words appends words, quoted as needed, leaving out empty ones.
func (f *formatter) words(words ...string) {
	for _, w := range words {
		if w != "" {
			f.raw(quote(w, "-_.:,+/#@$^*?|()[]{}!%"))
		}
	}
}

func (f *formatter) raw(text string) {
	if f.text.Len() > 0 && !f.fresh {
		f.text.WriteByte(' ')
	}
	f.text.WriteString(text)
	f.fresh = false
}

// clause starts a continuation line.
func (f *formatter) clause(words ...string) {
	f.text.WriteString(" \\\n\t")
	f.fresh = true
	f.words(words...)
}

func (f *formatter) pair(name, value string) {
	f.raw(quote(name, "-_.:#$") + "=" + quote(value, "-_.+"))
}

// pairs appends those of the blank-separated attributes that e has.
func (f *formatter) pairs(e *element, names string) {
	for name := range strings.SplitSeq(names, " ") {
		if value, ok := e.Lookup(name); ok && !isImplied(e, xmldoc.Attr{Name: name, Value: value}, f.needed) {
			f.pair(name, value)
		}
	}
}

// quote puts text in quotes unless it has only letters, digits and safe signs.
func quote(text, safe string) string {
	isPlain := func(r rune) bool { return r < 0x80 && (xmlid.Allows(r) || strings.ContainsRune(safe, r)) }
	if text != "" && text != "#" && strings.TrimLeftFunc(text, isPlain) == "" {
		return text
	}
	out := []byte{'"'}
	for i := range len(text) {
		// A backslash stands for itself unless it could be taken for an escape.
		if c, rest := text[i], text[i+1:]; c == '"' || c == '\\' && (rest == "" || rest[0] == '"' || rest[0] == '\\') {
			out = append(out, '\\')
		}
		out = append(out, text[i])
	}
	return string(append(out, '"'))
}

func (f *formatter) statement(e *element) {
	switch e.Name {
	case "node":
		f.words("node")
		if e.ID() != e.Get("uname") {
			f.words(e.ID() + ":")
		}
		f.words(withSuffix(e.Get("uname"), strings.TrimPrefix(e.Get("type"), "member")))
		f.settings(e, "attributes")
	case "primitive":
		f.primitive("primitive", e)
	case "template":
		f.primitive("rsc_template", e)
	case "group", "clone", "master":
		f.words(strings.Replace(e.Name, "master", "ms", 1), e.ID())
		for _, member := range childrenOf(e, memberStub) {
			f.words(member.ID())
		}
		f.settings(e, "params")
	case "bundle":
		f.bundle(e)
	case "rsc_location":
		f.location(e)
	case "rsc_colocation":
		f.constraint(e, "colocation", scoreLabel(e.Get("score")), "node-attribute")
	case "rsc_order":
		f.constraint(e, "order", label(e.Get("kind")), "symmetrical")
	case "rsc_ticket":
		f.constraint(e, "rsc_ticket", label(e.Get("ticket")), "loss-policy")
	case "cluster_property_set":
		f.namedSet("property", e)
	case "rsc_defaults", "op_defaults":
		f.namedSet(e.Name, e.Children[0])
	case "tag":
		f.words("tag", e.ID()+":")
		for _, member := range e.Children {
			f.words(member.ID())
		}
	case "fencing-topology":
		f.topology(e)
	}
}

func withSuffix(name, suffix string) string {
	if suffix == "" {
		return name
	}
	return name + ":" + suffix
}

func label(text string) string {
	if text == "" {
		return ""
	}
	return text + ":"
}

func scoreLabel(score string) string { return label(strings.Replace(score, "INFINITY", "inf", 1)) }

// settings appends the description and the sets of a node or resource.
func (f *formatter) settings(e *element, params string) {
	if e.Has("description") {
		f.clause()
		f.pairs(e, "description")
	}
	f.sets(e, params)
}

func (f *formatter) sets(e *element, params string) {
	for _, keyword := range []string{params, "meta", "utilization"} {
		for _, set := range childrenOf(e, setElement(keyword)) {
			f.clause(keyword)
			f.set(set)
		}
	}
}

// identity appends an element's reference, or the id by which it is referred to.
func (f *formatter) identity(e *element) {
	if e.Has("id-ref") {
		f.pair("$id-ref", e.Get("id-ref"))
	} else if f.needed[e.ID()] {
		f.pair("$id", e.ID())
	}
}

func (f *formatter) set(set *element) {
	f.identity(set)
	f.setScore(set)
	for _, child := range set.Children {
		f.setContent(child)
	}
}

func (f *formatter) setScore(set *element) {
	if score := set.Get("score"); score != "0" {
		f.words(scoreLabel(score))
	}
}

func (f *formatter) setContent(e *element) {
	switch {
	case e.Name == "rule":
		f.rule(e, false)
	case e.Has("id-ref"):
		f.words("@" + withSuffix(e.Get("id-ref"), e.Get("name")))
	case f.needed[e.ID()]:
		f.pair("$"+e.ID()+":"+e.Get("name"), e.Get("value"))
	default:
		f.pair(e.Get("name"), e.Get("value"))
	}
}

func (f *formatter) namedSet(keyword string, set *element) {
	f.words(keyword, label(set.ID()))
	if set.Has("id-ref") {
		f.identity(set)
	}
	f.setScore(set)
	for _, child := range set.Children {
		f.clause()
		f.setContent(child)
	}
}

func (f *formatter) primitive(keyword string, e *element) {
	agent := withSuffix(withSuffix(e.Get("class"), e.Get("provider")), e.Get("type"))
	if short := agentname.Split(e.Get("type")); short.Class == e.Get("class") && short.Provider == "heartbeat" && short.Provider == e.Get("provider") {
		agent = e.Get("type")
	}
	if e.Has("template") {
		agent = "@" + e.Get("template")
	}
	f.words(keyword, e.ID(), agent)
	f.settings(e, "params")
	for _, list := range childrenOf(e, "operations") {
		if list.Has("id-ref") || f.needed[list.ID()] {
			f.clause("operations")
			f.identity(list)
		}
		for _, op := range list.Children {
			f.operation(op)
		}
	}
}

func (f *formatter) operation(op *element) {
	f.clause("op", op.Get("name"))
	f.pairs(op, operationAttributes)
	for i, set := range childrenOf(op, "instance_attributes") {
		if i > 0 || !f.isInline(set) {
			f.words("op_params")
		}
		f.set(set)
	}
	for _, set := range childrenOf(op, "meta_attributes") {
		f.words("op_meta")
		f.set(set)
	}
}

// isInline reports whether an operation's parameters can follow its attributes
// without a keyword.
func (f *formatter) isInline(set *element) bool {
	for _, pair := range set.Children {
		if pasted.IsOneOf(pair.Get("name"), operationAttributes) {
			return false
		}
	}
	return isPlainSet(set) && !f.needed[set.ID()] && len(set.Children) > 0
}

func (f *formatter) bundle(e *element) {
	f.words("bundle", e.ID())
	f.pairs(e, "description")
	for _, part := range childrenOf(e, runtimes+" network storage") {
		for part := range tree(part) {
			f.clause(part.Name)
			for _, a := range part.Attrs {
				f.pair(a.Name, a.Value)
			}
		}
	}
	for _, member := range childrenOf(e, memberStub) {
		f.clause("primitive", member.ID())
	}
	f.sets(e, "params")
}

func (f *formatter) rule(rule *element, ofLocation bool) {
	f.words("rule")
	f.identity(rule)
	if rule.Has("id-ref") {
		return
	}
	if rule.Has("role") {
		f.pair("$role", rule.Get("role"))
	}
	if rule.Has("score-attribute") || ofLocation || f.needed[rule.ID()] {
		f.words(cmp.Or(label(rule.Get("score-attribute")), scoreLabel(rule.Get("score"))))
	}
	for i, condition := range rule.Children {
		if i > 0 {
			f.words(cmp.Or(rule.Get("boolean-op"), "and"))
		}
		f.condition(condition)
	}
}

func (f *formatter) condition(e *element) {
	switch test := e.Get("operation"); {
	case e.Name == "expression" && pasted.IsOneOf(test, comparisons):
		value := e.Get("value")
		if source := e.Get("value-source"); pasted.IsOneOf(source, "param meta") {
			value = source + "{" + value + "}"
		}
		f.words(e.Get("attribute"), label(e.Get("type"))+test)
		f.raw(quote(value, "-_.+{}"))
	case e.Name == "expression":
		f.words(test, e.Get("attribute"))
	case pasted.IsOneOf(test, "lt gt"):
		f.words("date", test, e.Get("start"), e.Get("end"))
	default:
		f.words("date", strings.TrimSuffix(strings.TrimPrefix(test, "date_"), "_range"))
		f.pairs(e, "start end")
		for _, part := range e.Children {
			f.pairs(part, dateFields)
		}
	}
}

func (f *formatter) location(e *element) {
	f.words("location", e.ID(), e.Get("rsc"))
	if e.Has("rsc-pattern") {
		f.words("/" + e.Get("rsc-pattern") + "/")
	}
	if sets := childrenOf(e, "resource_set"); len(sets) > 0 {
		f.words("{")
		f.resourceSets(sets)
		f.words("}")
	}
	f.pairs(e, "role resource-discovery")
	f.words(scoreLabel(e.Get("score")), e.Get("node"))
	for _, rule := range childrenOf(e, "rule") {
		f.clause()
		f.rule(rule, true)
	}
}

func (f *formatter) constraint(e *element, keyword, label, option string) {
	f.words(keyword, e.ID(), label)
	resources, bracketed := 0, false
	sets := childrenOf(e, "resource_set")
	for i, set := range sets {
		opener, _ := brackets(sets, i)
		resources, bracketed = resources+len(set.Children), bracketed || opener != ""
	}
	if len(sets) > 0 && !bracketed && resources <= len(slots(e.Name)) {
		f.words(forceSets)
	}
	f.resourceSets(sets)
	for _, slot := range slots(e.Name) {
		f.words(withSuffix(e.Get(slot.resource), e.Get(slot.suffix)))
	}
	f.pairs(e, option)
}

func setSuffix(set *element) string { return cmp.Or(set.Get("role"), set.Get("action")) }

// brackets returns what goes before and after the resources of the i'th set.
func brackets(sets []*element, i int) (opener, closer string) {
	isBare := func(set *element) bool { return set.Get("sequential") != "false" && set.Get("require-all") != "false" }
	set := sets[i]
	if isBare(set) && (i == 0 || !isBare(sets[i-1]) || setSuffix(sets[i-1]) != setSuffix(set)) {
		return "", ""
	}
	opener, closer = "(", ")"
	if set.Get("require-all") == "false" {
		opener, closer = "[", "]"
	}
	if set.Get("sequential") != "false" {
		closer = "sequential=true " + closer
	}
	return opener, closer
}

func (f *formatter) resourceSets(sets []*element) {
	for i, set := range sets {
		opener, closer := brackets(sets, i)
		f.words(opener)
		for _, ref := range set.Children {
			f.words(withSuffix(ref.ID(), setSuffix(set)))
		}
		if closer != "" {
			f.raw(closer)
		}
	}
}

func (f *formatter) topology(e *element) {
	f.words("fencing_topology")
	previous := ""
	for _, level := range e.Children {
		if target := levelTarget(level); target != previous {
			f.clause()
			f.raw(quote(target, "-_.:="))
			previous = target
		}
		f.words(level.Get("devices"))
	}
}
