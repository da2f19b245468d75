package cib_test

import (
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

func options(pairs ...string) string { return set("cluster_property_set", "options", pairs...) }

func TestLiftedRequiresKeepTheirOrder(t *testing.T) {
	c := parse(t, sections{schema: "pacemaker-2.10", resources: dummy("a", `<operations><op id="o" name="start" interval="0">`+
		`<meta_attributes id="m"><rule id="r" score="0"><expression id="e" attribute="x" operation="defined"/></rule>`+
		`<nvpair id="p" name="requires" value="unfencing"/></meta_attributes>`+
		set("instance_attributes", "i", "requires=quorum")+`</op></operations>`)}.String())
	checkEqual(t, flatten(c.Resources[0].(*model.Primitive).Meta), "requires=unfencing | requires=quorum")
}

func TestUpgradeOptions(t *testing.T) {
	old := options("stonith_enabled=false", "default-resource-stickiness=7", "default_action_timeout=9", "expected-quorum-votes=2")
	const untouched = "stonith_enabled=false default-resource-stickiness=7 default_action_timeout=9 expected-quorum-votes=2"
	for name, test := range map[string]struct {
		doc                            sections
		options, resources, operations string
	}{
		"converted": {sections{schema: "pacemaker-1.2", options: old}, "stonith-enabled=false", "resource-stickiness=7", "timeout=9"},
		"defaults win": {
			sections{schema: "pacemaker-2.10", options: old, rest: "<op_defaults/><rsc_defaults>" + set("meta_attributes", "d", "resource-stickiness=1") + "</rsc_defaults>"},
			"stonith-enabled=false", "resource-stickiness=1", "",
		},
		"label too new":  {sections{schema: "pacemaker-3.0", options: old}, untouched, "", ""},
		"syntax too new": {sections{schema: "pacemaker-2.10", options: old, resources: `<bundle id="b"><podman image="i"/></bundle>`}, untouched, "", ""},
		"repeats stay":   {sections{schema: "pacemaker-3.9", options: options("a=1", "a=2")}, "a=1 a=2", "", ""},
		"repeats go with a conversion": {
			sections{schema: "pacemaker-3.9", options: options("a=1", "a=2", "b=1", "b=#default", "b=3", "stonith-action=poweroff", "remove-after-stop=1")},
			"a=1 b=3 stonith-action=off", "", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := parse(t, test.doc.String())
			checkEqual(t, flatten(c.Options), test.options)
			checkEqual(t, flatten(c.ResourceDefaults), test.resources)
			checkEqual(t, flatten(c.OperationDefaults), test.operations)
			checkRoundTrip(t, c)
		})
	}
}

func TestUpgradePrimitive(t *testing.T) {
	c := parse(t, sections{schema: "pacemaker-2.0", resources: dummy("a",
		set("instance_attributes", "p", "pcmk_off_cmd=halt", "pcmk_arg_map=port:plug")+
			set("meta_attributes", "m", "resource-failure-stickiness=-INFINITY", "isolation=docker")+
			`<operations><op id="o" name="start" interval="0" requires="nothing">`+
			set("instance_attributes", "op-p", "timeout=5", "depth=1", "requires=quorum")+`</op></operations>`,
	) + dummy("b", `<instance_attributes id-ref="op-p"/>`)}.String())
	a, b := c.Resources[0].(*model.Primitive), c.Resources[1].(*model.Primitive)
	checkEqual(t, flatten(a.Params), "pcmk_off_action=halt pcmk_host_argument=plug")
	checkEqual(t, flatten(a.Meta), "migration-threshold=1 | requires=nothing")
	checkEqual(t, flatten(a.Operations[0].Params), "depth=1")
	checkEqual(t, flatten(a.Operations[0].Meta), "timeout=5")
	checkEqual(t, flatten(b.Params), "timeout=5 depth=1 requires=quorum")
	checkRoundTrip(t, c)
}

var retired = sections{
	schema: "pacemaker-3.10",
	nodes:  `<node id="1" uname="tiebreaker" type="ping"/>`,
	resources: `<master id="m">` + dummy("db", "") + set("meta_attributes", "m-meta", "promotable=false", "restart-type=restart") + `</master>` +
		`<group id="g"><primitive id="check" class="nagios" type="T">` + set("meta_attributes", "orphan", "priority=3") + `</primitive></group>` +
		dummy("web", `<meta_attributes id-ref="orphan"/>`),
	constraints: `<rsc_order id="gone" first="g" then="web"/>
		<rsc_order id="thinned"><resource_set id="s1"><resource_ref id="check"/></resource_set><resource_set id="s2"><resource_ref id="web"/></resource_set></rsc_order>
		<rsc_location id="two" rsc="web">
			<rule id="r1" score="1"><expression id="e1" attribute="a" operation="defined"/></rule>
			<rule id="r2" score="2"><expression id="e2" attribute="b" operation="defined"/></rule>
		</rsc_location>
		<rsc_location id="timed" rsc="web" node="n" score="1"><lifetime><rule id-ref="r1"/></lifetime></rsc_location>`,
}

func TestUpgradeRetiredElements(t *testing.T) {
	c := parse(t, retired.String())
	checkEqual(t, len(c.Resources), 2)
	checkEqual(t, flatten(c.Resources[0].(*model.Clone).Meta), "promotable=true | promotable=false")
	checkEqual(t, c.Resources[0].(*model.Clone).Meta[0].Score, model.Infinity)
	checkEqual(t, flatten(c.Resources[1].(*model.Primitive).Meta), "priority=3")
	var ids []string
	for _, constraint := range c.Constraints {
		ids = append(ids, strings.TrimPrefix(constraint.ConstraintID(), "pcmk__3_10_upgrade-"))
	}
	checkEqual(t, ids, []string{"thinned", "two-1", "two-2", "ping-node-ban-tiebreaker"})
	checkEqual(t, c.Constraints[0].(*model.Order).Sets, []model.ResourceSet{{ID: "s2", Resources: []string{"web"}}})
	checkEqual(t, c.Source.Locate("pcmk__3_10_upgrade-two-2").Line, 7)
	checkWarning(t, c, "timed: <rsc_location> is ignored")
	checkRoundTrip(t, c)
}

func TestUpgradeSetWithinItself(t *testing.T) {
	loop := `<cluster_property_set id="s"><nvpair id="p" name="is-managed-default" value="false"/><cluster_property_set id-ref="s"/></cluster_property_set>`
	c := parse(t, sections{schema: "pacemaker-1.2", options: loop}.String(), cib.Lenient())
	checkEqual(t, flatten(c.ResourceDefaults), "is-managed=false")
}

func TestUpgradeACLs(t *testing.T) {
	text := write(t, parse(t, sections{schema: "pacemaker-1.2", rest: `<acls><acl_user id="ops"><read id="r" tag="nodes"/></acl_user></acls>`}.String()))
	checkContains(t, text, `<acl_target id="ops">`, `<role id="auto-ops"/>`, `<acl_permission id="r" object-type="nodes" kind="read"/>`)
}
