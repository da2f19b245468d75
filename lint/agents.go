package lint

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// lacks returns the required parameters that a primitive is known not to have.
func (p *primitive) lacks() (missing []string) {
	required := p.spec.Required
	if p.replicates() {
		required = slices.Concat(required, p.spec.RequiredToReplicate)
	}
	for _, names := range required {
		if !slices.ContainsFunc(names, func(name string) bool { return !p.paramIs(name, "") }) {
			missing = append(missing, names[0])
		}
	}
	return missing
}

func missingParameters(c *checker) {
	for _, p := range c.layout.primitives {
		missing := p.lacks()
		if len(missing) == 0 {
			continue
		}
		d := c.report(p.ConfigName, "%s lacks the %s %s, which %s requires, so it never starts",
			p.ConfigName, agree(missing, "parameter", "parameters"), list(missing), p.spec.Type)
		d.fix("set %s among the parameters of %s", list(missing), p.ConfigName)
		if len(missing) > 1 {
			continue
		}
		if has(p.written.meta, missing[0]) {
			d.fix("move %s from the meta-attributes of %s to its parameters", missing[0], p.ConfigName)
		} else if slip := slipFor(missing[0], p.params); slip != "" {
			d.fix("rename the parameter %s to %s", slip, missing[0])
		}
	}
}

// slipFor returns the name among settings that was probably meant to be another.
func slipFor(name string, settings sched.Settings) string {
	for _, attr := range settings {
		if _, near := suggest.Closest(attr.Name, []string{name}); near && attr.Name != name {
			return attr.Name
		}
	}
	return ""
}

func sameAttributeValues(c *checker) {
	for _, p := range c.layout.ofType(agentspec.Attribute) {
		published, _ := p.spec.Publishes(p.instance())
		if published.Running == published.Stopped && !ruled(p.written.params, "active_value", "inactive_value") {
			c.report(p.ConfigName, "%s has the same active_value and inactive_value, which its agent refuses, so it never starts", p.ConfigName).
				fix("give the two different values; the defaults are 1 and 0")
		}
	}
}

func locksWithoutFencing(c *checker) {
	option := c.optionName("stonith-enabled")
	if c.layout.Fencing || ruled(c.cluster.Options, option) {
		return
	}
	for _, p := range c.layout.ofType(agentspec.Controld) {
		if !p.mayBeTrue("allow_stonith_disabled", "allow_fencing_disabled") {
			c.report(p.ConfigName, "%s, the lock manager, refuses to start while %s is false, so nothing that needs its locks starts either", p.ConfigName, option).
				fix("add a fence device and set %s=true", option)
		}
	}
}

// shortTimeouts reports those below half of what the agent advises.
func shortTimeouts(c *checker) {
	for _, p := range c.layout.primitives {
		var short []string
		var times []model.Millis
		actions := map[model.Millis][]string{}
		for _, call := range p.calls() {
			advised := p.spec.Timeout(call.Name)
			if advised == 0 {
				continue
			}
			timeout, _ := value.Int(c.layout.ActionMeta(p.Resource, call, nil).Get("timeout"))
			if model.Millis(2*timeout) < advised {
				short = append(short, string(call.Name)+" "+seconds(model.Millis(timeout)))
				times = append(times, advised)
				actions[advised] = append(actions[advised], string(call.Name))
			}
		}
		var advice []string
		for _, advised := range prose.Distinct(times) {
			advice = append(advice, seconds(advised)+" for "+list(actions[advised]))
		}
		if len(short) > 0 {
			c.report(p.ConfigName, "%s has %s far below what %s advises (%s), so an operation that is merely slow counts as failed",
				p.ConfigName, agree(short, "a timeout", "timeouts"), p.spec.Type, strings.Join(abridge(short), ", ")).
				fix("allow %s, unless you have measured less", prose.Clauses(advice))
		}
	}
}

// calls lists the operations that the cluster may run on a primitive.
func (p *primitive) calls() []config.Call {
	calls := []config.Call{{Name: model.Start}, {Name: model.Stop}}
	if promotable(p.Resource) != nil {
		calls = append(calls, config.Call{Name: model.Promote}, config.Call{Name: model.Demote})
	}
	if p.Is(sched.Migratable) {
		calls = append(calls, config.Call{Name: model.MigrateTo}, config.Call{Name: model.MigrateFrom})
	}
	for _, op := range p.def.Operations {
		if op.Name == model.Monitor && op.Recurs {
			calls = append(calls, config.Call{Name: model.Monitor, Every: op.Every})
		}
	}
	return calls
}
