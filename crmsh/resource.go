package crmsh

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/agentname"
	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
)

const (
	resourceElements = "primitive group clone master bundle"

	containerClauses = "params meta"
	primitiveClauses = containerClauses + " utilization operations op"
	operationClauses = primitiveClauses + " op_params op_meta"
	runtimes         = "docker podman rkt"
	bundleClauses    = runtimes + " network port-mapping storage storage-mapping primitive " + containerClauses

	operationAttributes = "id interval timeout role on-fail enabled record-pending start-delay interval-origin description requires"
)

func (p *parser) primitive(name string) *element {
	e := p.object(name)
	if p.seesPair() || p.sees(primitiveClauses) {
		p.expected("an agent such as ocf:heartbeat:IPaddr2")
	}
	w := p.take("an agent")
	if template, ok := strings.CutPrefix(w.text, "@"); ok && name == "primitive" {
		e.Set("template", p.id(word{text: template, at: w.at}))
	} else {
		agent := agentname.Split(w.text)
		e.Set("class", p.choice(word{text: agent.Class, at: w.at}, "a class of agents", "ocf lsb systemd service stonith heartbeat nagios upstart"))
		setIfAny(e, "provider", agent.Provider)
		e.Set("type", agent.Type)
		if agent.Type == "" || agent.Type[0] == '@' || agent.Class == "ocf" && agent.Provider == "" {
			p.fail(w, "%s is not an agent such as ocf:heartbeat:IPaddr2", quoted(w.text))
		}
	}
	p.clauses(e, primitiveClauses)
	return e
}

// operationsOf returns a primitive's own list of operations.
func (p *parser) operationsOf(primitive *element) *element {
	// The list is kept first, where it is found at once.
	list := ensure(primitive, "operations", p.peek().at)
	last := len(primitive.Children) - 1
	if primitive.Children[last] == list {
		copy(primitive.Children[1:], primitive.Children[:last])
		primitive.Children[0] = list
	}
	return list
}

func (p *parser) operations(primitive *element) {
	list := p.operationsOf(primitive)
	p.identity(list, "$id $id-ref")
	p.refuseMixedOperations(list)
}

func (p *parser) refuseMixedOperations(list *element) {
	if list.Has("id-ref") && len(list.Children) > 0 {
		p.fail(p.peek(), "a primitive cannot have both operations of its own and a reference to others")
	}
}

func (p *parser) operation(primitive *element) {
	if p.seesPair() {
		p.expected("the name of an operation")
	}
	name := p.take("the name of an operation")
	list := p.operationsOf(primitive)
	op := add(list, newElement("op", name.at, "name", name.text, "interval", "0"))
	p.refuseMixedOperations(list)
	if action, ok := spelling(name.text, actions+" monitor notify reload migrate_to migrate_from"); ok {
		op.Set("name", action)
	}
	for p.more() && !p.sees(operationClauses) {
		switch name, value, _ := p.pair("$id " + operationAttributes); name {
		case "":
			add(ensure(op, "instance_attributes", p.peek().at), p.nvpair(operationClauses))
		case "id":
			op.Set(name, p.id(value))
		case "role":
			op.Set(name, p.role(value))
		default:
			op.Set(name, value.text)
		}
	}
	for p.sees("op_params op_meta") {
		op.Add(p.set(setElement(p.take("").lower()), operationClauses))
	}
}

func (p *parser) monitor() *element {
	w := p.take("a primitive")
	id, role, hasRole := strings.Cut(w.text, ":")
	stub := newElement(monitorStub, w.at, "id", id)
	if p.seesPair() {
		p.expected("INTERVAL[:TIMEOUT]")
	}
	interval, timeout, _ := strings.Cut(p.take("an interval").text, ":")
	op := add(stub, newElement("op", w.at, "name", "monitor", "interval", interval))
	setIfAny(op, "timeout", timeout)
	if hasRole {
		op.Set("role", p.role(word{text: role, at: w.at}))
	}
	return stub
}

func (p *parser) member(container *element) {
	if p.seesPair() || p.sees(containerClauses) {
		p.expected("a resource")
	}
	w := p.take("a resource")
	container.Add(newElement(memberStub, w.at, "id", p.id(w)))
}

func (p *parser) group() *element {
	group := p.object("group")
	p.member(group)
	for p.more() && !p.seesPair() && !p.sees(containerClauses) {
		p.member(group)
	}
	p.clauses(group, containerClauses)
	return group
}

func (p *parser) clone(name string) *element {
	clone := p.object(name)
	p.member(clone)
	if p.more() && xmlid.Valid(p.peek().text) && !p.sees(containerClauses+" rule") {
		p.expected("params or meta, since a clone holds one resource", containerClauses)
	}
	p.clauses(clone, containerClauses)
	return clone
}

func (p *parser) bundle() *element {
	bundle := p.object("bundle")
	p.attributes(bundle, "description")
	if !p.sees(runtimes) {
		p.expected("docker or podman", runtimes)
	}
	p.part(add(bundle, newElement(p.take("").lower(), placeOf(bundle))),
		"image replicas replicas-per-host promoted-max masters run-command network options")
	// The parts that cannot repeat come first, where they are found at once.
	network, storage := add(bundle, newElement("network", placeOf(bundle))), add(bundle, newElement("storage", placeOf(bundle)))
	for hasPrimitive := false; p.more(); {
		switch at := p.peek().at; {
		case p.accept("network"):
			p.part(network, "ip-range-start control-port host-interface host-netmask add-host")
		case p.accept("port-mapping"):
			p.part(add(network, newElement("port-mapping", at)), "id port internal-port range")
		case p.accept("storage"):
		case p.accept("storage-mapping"):
			p.part(add(storage, newElement("storage-mapping", at)), "id source-dir source-dir-root target-dir options")
		case !hasPrimitive && p.accept("primitive"):
			hasPrimitive = true
			p.member(bundle)
		case p.sees(containerClauses):
			bundle.Add(p.set(setElement(p.take("").lower()), bundleClauses))
		default:
			p.expected("a part of the bundle", bundleClauses)
		}
	}
	bundle.Remove(func(e *element) bool {
		return (e == network || e == storage) && len(e.Attrs)+len(e.Children) == 0
	})

	return bundle
}

// part reads the attributes of a part of a bundle.
func (p *parser) part(e *element, names string) {
	p.attributes(e, names)
	if p.seesPair() {
		p.expected("a setting of "+e.Name, names)
	}
}
