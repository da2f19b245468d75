package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/jinja"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
	"github.com/pacesim/pacesim/rollout/internal/vars"
)

// settings are what a play's keywords come to when it starts.
type settings struct {
	// selection is the hosts in the order of their batches. If the play is not
	// predicted, it is all that it could have, and doubt is why it may not.
	selection []int
	doubt     jinja.Doubt
	sizes     playbook.Serial
	// maxFail is max_fail_percentage, or nil if that is unset or does nothing.
	maxFail *float64
	// free is set under a strategy in which hosts do not wait for each other.
	free bool
	// unseen lists the names that the keywords ask for in vain.
	unseen []unseenName
}

// manyHosts is more than any play that rolls has in a batch.
const manyHosts = 1000

type unseenName struct{ key, name string }

// start works out the play's keywords, with no host.
func (p *playing) start() error {
	name, basis := p.performer.Eval.Resolve(p.Name, p.store.Scope(p.Place, vars.NoHost, nil))
	p.report.Name = secret.Text(jinja.Printable(p.Name, name, basis))
	if p.Hosts == nil {
		p.report.Unknown = true
		return nil
	}
	for _, read := range []func() error{p.readHosts, p.readOrder, p.readSerial, p.readMaxFail, p.readStrategy} {
		if err := read(); err != nil {
			return err
		}
	}
	p.report.rolls = len(p.sizes.Cut(manyHosts)) > 1
	p.warnUnseen()
	return p.store.Err
}

// watcher is a scope that tells of the names which it does not have.
type watcher struct {
	*vars.Scope
	lacks func(name string)
}

func (w *watcher) Lookup(name string) jinja.Value {
	value := w.Scope.Lookup(name)
	if u, unknown := value.(*jinja.Unknown); value == nil || unknown && u.Presence == jinja.Absent {
		w.lacks(name)
	}
	return value
}

// evaluate works out a keyword. Its value is nil if it is unset, and otherwise the
// basis has an open doubt if it is not known.
func (p *playing) evaluate(s *playbook.Setting) (jinja.Value, jinja.Basis, error) {
	if s == nil {
		return nil, jinja.Basis{}, nil
	}
	scope := &watcher{p.store.Scope(p.Place, vars.NoHost, nil), func(name string) { p.unseen = append(p.unseen, unseenName{s.Key, name}) }}
	value, basis := p.performer.Eval.Resolve(s.Raw, scope)
	if value == (jinja.Omit{}) || value == (jinja.None{}) {
		return nil, basis, nil
	}
	whole, _ := p.performer.Eval.Show(value)
	if undefined, ok := whole.(jinja.Undefined); ok {
		return nil, basis, p.undefinedError(s, undefined.Name)
	}
	basis.Doubt = jinja.DoubtOf(whole).Or(basis.Doubt)
	return value, basis, nil
}

func (p *playing) undefinedError(s *playbook.Setting, name string) error {
	remedy := fmt.Sprintf("give it with -e %s=VALUE", name)
	switch {
	case strings.ContainsAny(name, ".[ "):
		remedy = "give it in the inventory or with -e"
	case p.someHostHas(name):
		remedy = "a play's keywords do not see the variables of hosts and groups, so " + remedy
	}
	return s.Errorf("%s needs %s, which is not defined, and Ansible would stop here with status 4; %s", s.Key, name, remedy)
}

// someHostHas reports whether one of the first hosts of the play, or else of the
// inventory, has a variable of its own.
func (p *playing) someHostHas(name string) bool {
	const asked = 20
	hosts := p.selection
	if len(hosts) == 0 {
		all, _ := p.inventory.Members("all")
		hosts = all.Hosts
	}
	return slices.ContainsFunc(hosts[:min(len(hosts), asked)], func(id int) bool { return p.store.Has(id, p.Place.Play.Dir, name) })
}

func (p *playing) warnUnseen() {
	if p.AnyErrorsFatal.IsTemplate() {
		_, _, _ = p.evaluate(p.AnyErrorsFatal) // only to see which names it lacks
	}
	if p.Serial == nil && len(p.selection) > 1 {
		p.unseen = append(p.unseen, unseenName{"serial", "serial"})
	}
	for _, u := range slices.Compact(p.unseen) {
		if p.someHostHas(u.name) {
			p.warn(UnseenVariable, "the variable %s has no effect on %s: a play's keywords do not see those of hosts and groups; give it with -e", u.name, u.key)
		}
	}
}

func (p *playing) warn(kind WarningKind, format string, args ...any) {
	p.report.Warnings = append(p.report.Warnings, Warning{kind, fmt.Sprintf(format, args...)})
}

// giveUp records that the play's hosts or batches cannot be known.
func (p *playing) giveUp(s *playbook.Setting, reason, remedy string) {
	p.report.Unknown = true
	if p.result.Stop == nil {
		p.gap(Gap{Position: s.Position, Reason: reason, Remedy: remedy})
	}
}

// parseSetting reads a keyword's value. Its error shows no secret.
func parseSetting[T any](s *playbook.Setting, value jinja.Value, basis jinja.Basis, parse func(jinja.Value) (T, error)) (T, error) {
	parsed, err := parse(value)
	switch {
	case err == nil:
		return parsed, nil
	case basis.Secret:
		return parsed, s.Errorf("%s does not take the value of %s", s.Key, jinja.Source(s.Raw))
	}
	return parsed, s.Errorf("%w", err)
}

func (p *playing) readHosts() error {
	p.report.Name = cmp.Or(p.report.Name, jinja.Source(p.Hosts.Raw))
	value, basis, err := p.evaluate(p.Hosts)
	if err != nil {
		return err
	}
	pattern := inventory.Pattern{"all"}
	if basis.Weight < jinja.Open {
		pattern, err = parseSetting(p.Hosts, value, basis, playbook.ParseHosts)
		if err != nil {
			return err
		}
	}
	selection, err := p.inventory.Select(pattern, p.limit)
	if err != nil {
		return p.Hosts.Errorf("%w", err)
	}
	p.selection = slices.Concat(selection.Hosts, selection.Perhaps)
	switch guess := selection.Guess; {
	case basis.Weight == jinja.Open:
		p.doubt = basis.Doubt
		p.giveUp(p.Hosts, fmt.Sprintf("its hosts cannot be known, as %s", p.doubt), "give the variables of hosts with -e")
	case guess != nil:
		p.doubt = guess.Doubt
		p.giveUp(p.Hosts, fmt.Sprintf("the members of %q are chosen at %s and cannot be known, as %s", selection.Group, guess.Position, p.doubt),
			fmt.Sprintf("give the group %q in the inventory, or in a second one with -i", selection.Group))
	case len(p.selection) == 0 && len(p.inventory.Skipped) > 0:
		p.doubt = jinja.Doubt{Weight: jinja.Open, Subject: p.inventory.Skipped[0].File, Reason: "is not run"}
		p.giveUp(p.Hosts, fmt.Sprintf("its hosts cannot be known, as %s", p.doubt), "save the output of ansible-inventory --list --yaml, and give that with -i")
	case !basis.Secret:
		p.checkHosts(pattern)
	}
	if guess := selection.Overruled; guess != nil {
		p.layout.Notes.Caveat(guess.Position, "it is assumed to add nothing to what the inventory gives as %q, though %s", guess.Group, guess.Doubt)
	}
	if jinja.Source(p.Name) == "" && basis.Weight < jinja.Open && !basis.Secret {
		p.report.Name = pattern.String()
	}
	p.performer.Rely(p.Hosts.Position, basis.Doubt)
	p.performer.RelyOnGroups(p.Hosts.Position, pattern)
	return nil
}

// checkHosts warns of a pattern that may be mistyped. After the run has stopped, a
// group may be missing only because nothing has made it.
func (p *playing) checkHosts(pattern inventory.Pattern) {
	switch name, hint := p.inventory.Unknown(pattern); {
	case p.result.Stop != nil:
	case name != "" && !p.performer.CouldMake(name):
		p.warn(NoHosts, "the inventory has no host or group %q%s", name, hint)
	case len(p.selection) > 0:
	case p.limit != nil:
		p.warn(NoHosts, "no host within the limit matches %q", pattern)
	default:
		p.warn(NoHosts, "no host matches %q", pattern)
	}
}

func (p *playing) readOrder() error {
	value, basis, err := p.evaluate(p.Order)
	if value == nil {
		return err
	}
	order := playbook.Shuffle
	if basis.Weight < jinja.Open {
		order, err = parseSetting(p.Order, value, basis, playbook.ParseOrder)
	}
	if order == playbook.Shuffle {
		p.layout.Notes.Caveat(p.Order.Position, "the order cannot be predicted, so the inventory's is assumed")
	}
	if order == playbook.Sorted || order == playbook.ReverseSorted {
		slices.SortFunc(p.selection, func(a, b int) int { return strings.Compare(p.inventory.Hosts[a], p.inventory.Hosts[b]) })
	}
	if order == playbook.ReverseInventory || order == playbook.ReverseSorted {
		slices.Reverse(p.selection)
	}
	return err
}

func (p *playing) readSerial() error {
	if slices.Contains(p.variation.plays, p.index) {
		p.sizes = playbook.Serial{{Number: p.variation.serial}}
		return nil
	}
	if p.serial != nil && (p.Serial != nil || p.serialForAll) {
		p.sizes, p.report.hasSerial = p.serial, true
		return nil
	}
	value, basis, err := p.evaluate(p.Serial)
	switch {
	case value == nil:
	case basis.Weight < jinja.Open:
		p.performer.Rely(p.Serial.Position, basis.Doubt)
		p.sizes, err = parseSetting(p.Serial, value, basis, playbook.ParseSerial)
	case len(p.selection) > 1:
		p.giveUp(p.Serial, fmt.Sprintf("its batches cannot be known, as %s", basis.Doubt), "give the variables of serial with -e, or use --serial")
	}
	return err
}

func (p *playing) readMaxFail() error {
	value, basis, err := p.evaluate(p.MaxFail)
	if value == nil {
		return err
	}
	if basis.Weight == jinja.Open {
		p.layout.Notes.Caveat(p.MaxFail.Position, "max_fail_percentage is assumed to be unset, as %s", basis.Doubt)
		return nil
	}
	p.performer.Rely(p.MaxFail.Position, basis.Doubt)
	percentage, err := parseSetting(p.MaxFail, value, basis, playbook.ParsePercentage)
	p.maxFail = &percentage
	return err
}

func (p *playing) readStrategy() error {
	value, basis, err := p.evaluate(p.Strategy)
	if value == nil {
		return err
	}
	name := jinja.Draft(value)
	// Mitogen's strategies only speed up Ansible's.
	switch short := strings.TrimPrefix(name[strings.LastIndexByte(name, '.')+1:], "mitogen_"); short {
	case "linear", "debug":
	case "free", "host_pinned":
		p.free, p.maxFail = true, nil
		p.warn(StrategyIgnores, "under strategy: %s, max_fail_percentage and any_errors_fatal do nothing, and every host runs a run_once task", short)
	default:
		p.layout.Notes.Caveat(p.Strategy.Position, "strategy %q is assumed to act as linear", jinja.Printable(p.Strategy.Raw, value, basis))
	}
	return nil
}
