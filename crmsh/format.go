package crmsh

import (
	"cmp"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentname"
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
		if value, ok := e.lookup(name); ok && !isImplied(e, attribute{name, value}, f.needed) {
			f.pair(name, value)
		}
	}
}

// quote puts text in quotes unless it has only letters, digits and safe signs.
func quote(text, safe string) string {
	isPlain := func(r rune) bool { return r < 0x80 && (isIDChar(r) || strings.ContainsRune(safe, r)) }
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
	switch e.name {
	case "node":
		f.words("node")
		if e.id() != e.get("uname") {
			f.words(e.id() + ":")
		}
		f.words(withSuffix(e.get("uname"), strings.TrimPrefix(e.get("type"), "member")))
		f.settings(e, "attributes")
	case "primitive":
		f.primitive("primitive", e)
	case "template":
		f.primitive("rsc_template", e)
	case "group", "clone", "master":
		f.words(strings.Replace(e.name, "master", "ms", 1), e.id())
		for _, member := range e.all(memberStub) {
			f.words(member.id())
		}
		f.settings(e, "params")
	case "bundle":
		f.bundle(e)
	case "rsc_location":
		f.location(e)
	case "rsc_colocation":
		f.constraint(e, "colocation", scoreLabel(e.get("score")), "node-attribute")
	case "rsc_order":
		f.constraint(e, "order", label(e.get("kind")), "symmetrical")
	case "rsc_ticket":
		f.constraint(e, "rsc_ticket", label(e.get("ticket")), "loss-policy")
	case "cluster_property_set":
		f.namedSet("property", e)
	case "rsc_defaults", "op_defaults":
		f.namedSet(e.name, e.children[0])
	case "tag":
		f.words("tag", e.id()+":")
		for _, member := range e.children {
			f.words(member.id())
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
	if e.has("description") {
		f.clause()
		f.pairs(e, "description")
	}
	f.sets(e, params)
}

func (f *formatter) sets(e *element, params string) {
	for _, keyword := range []string{params, "meta", "utilization"} {
		for _, set := range e.all(setElement(keyword)) {
			f.clause(keyword)
			f.set(set)
		}
	}
}

// identity appends an element's reference, or the id by which it is referred to.
func (f *formatter) identity(e *element) {
	if e.has("id-ref") {
		f.pair("$id-ref", e.get("id-ref"))
	} else if f.needed[e.id()] {
		f.pair("$id", e.id())
	}
}

func (f *formatter) set(set *element) {
	f.identity(set)
	f.setScore(set)
	for _, child := range set.children {
		f.setContent(child)
	}
}

func (f *formatter) setScore(set *element) {
	if score := set.get("score"); score != "0" {
		f.words(scoreLabel(score))
	}
}

func (f *formatter) setContent(e *element) {
	switch {
	case e.name == "rule":
		f.rule(e)
	case e.has("id-ref"):
		f.words("@" + withSuffix(e.get("id-ref"), e.get("name")))
	case f.needed[e.id()]:
		f.pair("$"+e.id()+":"+e.get("name"), e.get("value"))
	default:
		f.pair(e.get("name"), e.get("value"))
	}
}

func (f *formatter) namedSet(keyword string, set *element) {
	f.words(keyword, label(set.id()))
	if set.has("id-ref") {
		f.identity(set)
	}
	f.setScore(set)
	for _, child := range set.children {
		f.clause()
		f.setContent(child)
	}
}

func (f *formatter) primitive(keyword string, e *element) {
	agent := withSuffix(withSuffix(e.get("class"), e.get("provider")), e.get("type"))
	if short := agentname.Split(e.get("type")); short.Class == e.get("class") && short.Provider == "heartbeat" && short.Provider == e.get("provider") {
		agent = e.get("type")
	}
	if e.has("template") {
		agent = "@" + e.get("template")
	}
	f.words(keyword, e.id(), agent)
	f.settings(e, "params")
	for _, list := range e.all("operations") {
		if list.has("id-ref") || f.needed[list.id()] {
			f.clause("operations")
			f.identity(list)
		}
		for _, op := range list.children {
			f.operation(op)
		}
	}
}

func (f *formatter) operation(op *element) {
	f.clause("op", op.get("name"))
	f.pairs(op, operationAttributes)
	for i, set := range op.all("instance_attributes") {
		if i > 0 || !f.isInline(set) {
			f.words("op_params")
		}
		f.set(set)
	}
	for _, set := range op.all("meta_attributes") {
		f.words("op_meta")
		f.set(set)
	}
}

// isInline reports whether an operation's parameters can follow its attributes
// without a keyword.
func (f *formatter) isInline(set *element) bool {
	for _, pair := range set.children {
		if isOneOf(pair.get("name"), operationAttributes) {
			return false
		}
	}
	return isPlainSet(set) && !f.needed[set.id()] && len(set.children) > 0
}

func (f *formatter) bundle(e *element) {
	f.words("bundle", e.id())
	f.pairs(e, "description")
	for _, part := range e.all(runtimes + " network storage") {
		for part := range part.tree() {
			f.clause(part.name)
			for _, a := range part.attrs {
				f.pair(a.name, a.value)
			}
		}
	}
	for _, member := range e.all(memberStub) {
		f.clause("primitive", member.id())
	}
	f.sets(e, "params")
}

func (f *formatter) rule(rule *element) {
	f.words("rule")
	if f.identity(rule); rule.has("id-ref") {
		return
	}
	if rule.has("role") {
		f.pair("$role", rule.get("role"))
	}
	if rule.has("score-attribute") || scoreMatters(rule, f.needed) {
		f.words(cmp.Or(label(rule.get("score-attribute")), scoreLabel(rule.get("score"))))
	}
	for i, condition := range rule.children {
		if i > 0 {
			f.words(cmp.Or(rule.get("boolean-op"), "and"))
		}
		f.condition(condition)
	}
}

func (f *formatter) condition(e *element) {
	switch test := e.get("operation"); {
	case e.name == "expression" && isOneOf(test, comparisons):
		value := e.get("value")
		if source := e.get("value-source"); isOneOf(source, "param meta") {
			value = source + "{" + value + "}"
		}
		f.words(e.get("attribute"), label(e.get("type"))+test)
		f.raw(quote(value, "-_.+{}"))
	case e.name == "expression":
		f.words(test, e.get("attribute"))
	case isOneOf(test, "lt gt"):
		f.words("date", test, e.get("start"), e.get("end"))
	default:
		f.words("date", strings.TrimSuffix(strings.TrimPrefix(test, "date_"), "_range"))
		f.pairs(e, "start end")
		for _, part := range e.children {
			f.pairs(part, dateFields)
		}
	}
}

func (f *formatter) location(e *element) {
	f.words("location", e.id(), e.get("rsc"))
	if e.has("rsc-pattern") {
		f.words("/" + e.get("rsc-pattern") + "/")
	}
	if sets := e.all("resource_set"); len(sets) > 0 {
		f.words("{")
		f.resourceSets(sets)
		f.words("}")
	}
	f.pairs(e, "role resource-discovery")
	f.words(scoreLabel(e.get("score")), e.get("node"))
	for _, rule := range e.all("rule") {
		f.clause()
		f.rule(rule)
	}
}

func (f *formatter) constraint(e *element, keyword, label, option string) {
	f.words(keyword, e.id(), label)
	resources, bracketed := 0, false
	sets := e.all("resource_set")
	for i, set := range sets {
		opener, _ := brackets(sets, i)
		resources, bracketed = resources+len(set.children), bracketed || opener != ""
	}
	if len(sets) > 0 && !bracketed && resources <= len(slots(e.name)) {
		f.words(forceSets)
	}
	f.resourceSets(sets)
	for _, slot := range slots(e.name) {
		f.words(withSuffix(e.get(slot.resource), e.get(slot.suffix)))
	}
	f.pairs(e, option)
}

func setSuffix(set *element) string { return cmp.Or(set.get("role"), set.get("action")) }

// brackets returns what goes before and after the resources of the i'th set.
func brackets(sets []*element, i int) (opener, closer string) {
	isBare := func(set *element) bool { return set.get("sequential") != "false" && set.get("require-all") != "false" }
	set := sets[i]
	if isBare(set) && (i == 0 || !isBare(sets[i-1]) || setSuffix(sets[i-1]) != setSuffix(set)) {
		return "", ""
	}
	opener, closer = "(", ")"
	if set.get("require-all") == "false" {
		opener, closer = "[", "]"
	}
	if set.get("sequential") != "false" {
		closer = "sequential=true " + closer
	}
	return opener, closer
}

func (f *formatter) resourceSets(sets []*element) {
	for i, set := range sets {
		opener, closer := brackets(sets, i)
		f.words(opener)
		for _, ref := range set.children {
			f.words(withSuffix(ref.id(), setSuffix(set)))
		}
		if closer != "" {
			f.raw(closer)
		}
	}
}

func (f *formatter) topology(e *element) {
	f.words("fencing_topology")
	previous := ""
	for _, level := range e.children {
		if target := levelTarget(level); target != previous {
			f.clause()
			f.raw(quote(target, "-_.:="))
			previous = target
		}
		f.words(level.get("devices"))
	}
}
