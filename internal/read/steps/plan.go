package steps

import (
	"maps"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/change"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
)

// Plan collects the steps of a text.
type Plan struct {
	*script.Text
	steps  []change.Step
	drafts map[string]*draft
}

// draft is a copy of the configuration, in a file or a shadow, that is being edited.
type draft struct {
	copied int // the line
	edits  []Edit
	// pushed counts the edits that the cluster has got.
	pushed int
}

// NewPlan returns an empty plan for a text.
func NewPlan(text *script.Text) *Plan { return &Plan{Text: text, drafts: map[string]*draft{}} }

// Command is one command of the text.
type Command struct {
	At script.Place
	// Words start with the tool's name.
	Words []string
	// Draft names the copy that the command works on, if not on the cluster itself.
	Draft string
}

// CommandOf returns the command of a call.
func CommandOf(call *script.Call) Command {
	return Command{At: call.At, Words: append([]string{call.Tool}, script.Texts(call.Args)...)}
}

// Add adds a step, or a part of the one that will push the command's draft.
func (p *Plan) Add(c Command, part string, edit Edit) {
	if c.Draft == "" {
		p.steps = append(p.steps, change.Step{Position: p.Position(c.At), Text: c.text(), Part: part, Apply: edit.checked()})
		return
	}
	if p.drafts[c.Draft] == nil {
		p.Copy(c, c.Draft)
	}
	d := p.drafts[c.Draft]
	d.edits = append(d.edits, edit)
}

// Copy starts a draft, as a copy of the cluster's configuration or of the command's draft.
func (p *Plan) Copy(c Command, name string) {
	d := &draft{copied: c.At.Line()}
	if origin := p.drafts[c.Draft]; origin != nil {
		d.copied, d.edits = origin.copied, slices.Clone(origin.edits)
	}
	p.warnOfDraft(name)
	p.drafts[name] = d
}

// Push adds the step that gives the cluster a draft. Unless only the differences are
// sent, that replaces the whole configuration.
func (p *Plan) Push(c Command, name string, onlyDifferences bool) error {
	d := p.drafts[name]
	if d == nil {
		return p.Errorf(c.At, "the text does not show what is in %.60q; to compare a whole configuration, give it in the place of these commands", name)
	}
	if last := len(p.steps) - 1; last >= 0 && p.steps[last].Line > d.copied && !onlyDifferences {
		return p.Errorf(c.At, "this would undo the change on line %d, which was made after the configuration had been copied", p.steps[last].Line)
	}
	if len(d.edits) > d.pushed {
		c.Draft = ""
		p.Add(c, "", together(d.edits[d.pushed:]))
		d.copied, d.pushed = c.At.Line(), len(d.edits)
	}
	return nil
}

func (p *Plan) warnOfDraft(name string) {
	if d := p.drafts[name]; d != nil && len(d.edits) > d.pushed {
		p.Warnf(model.Ignored, d.copied, "the changes to %.60q are not applied: nothing gives them to the cluster", name)
	}
}

// Script returns the finished plan.
func (p *Plan) Script() *change.Script {
	for _, name := range slices.Sorted(maps.Keys(p.drafts)) {
		p.warnOfDraft(name)
	}
	return &change.Script{Steps: p.steps, Warnings: p.Warnings(), Assumptions: p.Assumptions()}
}

// text returns the command as it may be shown. Any parameter of an agent may be a
// password, so a value is shown only if its name is one of Pacemaker's.
func (c Command) text() string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(c.Words, func(w string) bool { return slices.Contains(words, w) })
	}
	hasParameters := has("resource", "stonith", "primitive", "rsc_template", "params", "add-remote", "crm_resource")
	setsParameter := has("param", "secret") || has("crm_resource") && !has("--meta", "-m", "--utilization", "-z")
	shown := make([]string, len(c.Words))
	for i, w := range c.Words {
		name, _, isPair := strings.Cut(w, "=")
		isValue := i > 0 && slices.Contains([]string{"-v", "--parameter-value"}, c.Words[i-1]) || i > 1 && c.Words[i-2] == "set"
		switch {
		case has("xml", "cibadmin") && strings.ContainsAny(w, "<>="), setsParameter && isValue:
			w = secret.Hidden
		case setsParameter && strings.HasPrefix(w, "-v") && len(w) > 2:
			w = "-v" + secret.Hidden
		case isPair && (setsParameter && name == "--parameter-value" || hasParameters && !isPacemakers(name)):
			w = name + "=" + secret.Hidden
		case w == "" || strings.ContainsAny(w, " \t\n'\""):
			w = "'" + strings.Join(strings.Fields(w), " ") + "'"
		}
		shown[i] = w
	}
	return secret.Text(strings.Join(shown, " "))
}

func isPacemakers(name string) bool {
	return strings.HasPrefix(name, "--") || slices.Contains([]string{"id", "score", "node", "lifetime"}, name) ||
		vocab.MetaAttributes.Has(name) || vocab.OperationOptions.Has(name)
}
