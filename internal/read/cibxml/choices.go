package cibxml

import "strings"

// checkChoices checks the parts of the schema in which one attribute or child
// needs or excludes another. A name in angle brackets is a child.
func (v *validator) checkChoices(e *element) {
	switch e.Name {
	case "cib":
		v.needs(e, "<configuration>", "admin_epoch", "epoch", "num_updates")
	case "configuration":
		v.needs(e, "<crm_config>", "<nodes>", "<resources>", "<constraints>")
	case "primitive", "template":
		v.checkAgent(e)
	case "group":
		v.needs(e, "<primitive>")
	case "clone":
		v.exactlyOne(e, "<primitive>", "<group>")
	case "bundle":
		v.exactlyOne(e, "<docker>", "<podman>")
	case "port-mapping":
		v.exactlyOne(e, "port", "range")
	case "storage-mapping":
		v.exactlyOne(e, "source-dir", "source-dir-root")
	case "op":
		v.atMostOne(e, "start-delay", "interval-origin")
	case "rsc_location":
		v.exactlyOne(e, "rsc", "rsc-pattern", "<resource_set>")
		v.exactlyOne(e, "node", "<rule>")
		v.exactlyOne(e, "score", "<rule>")
	case "rsc_colocation":
		v.exactlyOne(e, "rsc", "<resource_set>")
		v.exactlyOne(e, "with-rsc", "<resource_set>")
	case "rsc_order":
		v.exactlyOne(e, "first", "<resource_set>")
		v.exactlyOne(e, "then", "<resource_set>")
		v.atMostOne(e, "score", "kind")
	case "rsc_ticket":
		v.exactlyOne(e, "rsc", "<resource_set>")
	case "resource_set":
		v.needs(e, "<resource_ref>")
		v.atMostOne(e, "score", "kind")
	case "rule":
		v.atLeastOne(e, "<expression>", "<date_expression>", "<rsc_expression>", "<op_expression>", "<rule>")
		v.atMostOne(e, "score", "score-attribute")
	case "date_expression":
		v.checkDateExpression(e)
	case "tag":
		v.needs(e, "<obj_ref>")
	case "fencing-level":
		v.exactlyOne(e, "target", "target-pattern", "target-attribute")
	}
}

func (v *validator) checkAgent(e *element) {
	v.exactlyOne(e, "class", "template")
	switch class := strings.TrimSpace(e.Get("class")); {
	case class == "":
	case class == "ocf":
		v.needs(e, "provider", "type")
	case e.Has("provider") && classes.lists(class):
		v.invalid(e, "only class ocf takes a provider")
	default:
		v.needs(e, "type")
	}
}

func (v *validator) checkDateExpression(e *element) {
	switch e.Get("operation") {
	case "gt":
		v.needs(e, "start")
	case "lt":
		v.needs(e, "end")
	case "in_range":
		v.atLeastOne(e, "start", "end")
	case "date_spec":
		v.needs(e, "<date_spec>")
	}
}

func countParts(e *element, parts []string) (n int) {
	for _, part := range parts {
		if part[0] == '<' && e.Child(part[1:len(part)-1]) != nil || e.Has(part) {
			n++
		}
	}
	return n
}

func (v *validator) needs(e *element, parts ...string) {
	for _, part := range parts {
		v.atLeastOne(e, part)
	}
}

func (v *validator) atLeastOne(e *element, parts ...string) {
	if countParts(e, parts) == 0 {
		v.unknown(e, "<%s> needs %s", e.Name, strings.Join(parts, " or "))
	}
}

func (v *validator) atMostOne(e *element, parts ...string) {
	if countParts(e, parts) > 1 {
		v.invalid(e, "<%s> takes only one of %s", e.Name, strings.Join(parts, " and "))
	}
}

func (v *validator) exactlyOne(e *element, parts ...string) {
	v.atLeastOne(e, parts...)
	v.atMostOne(e, parts...)
}
