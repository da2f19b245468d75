package explain

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// verdict is an outcome with its reasons, before it is made an answer.
type verdict struct {
	state State
	// outcome is what follows the subject, such as "is stopped".
	outcome string
	reasons []*reason
}

// notable reports whether the outcome is anything but business as usual.
func (v verdict) notable() bool { return v.state != Running && v.state != Promoted && v.state != InUse }

// answerOf words a verdict. The subject begins the summary.
func answerOf(subject string, v verdict, full bool) *Answer {
	roots := changeableFirst(rootsOf(v.reasons))
	a := &Answer{State: v.state, Summary: subject + " " + v.outcome, Causes: causesOf(roots), reasons: v.reasons, full: full}
	if len(roots) > 0 {
		named := max(maxClauses, min(len(only(roots, (*reason).isChangeable)), maxChangeable))
		a.Summary += " because " + clauses(foldStickiness(a.Causes), named)
	}
	if i := slices.IndexFunc(v.reasons, func(r *reason) bool { return r.isRider }); i >= 0 {
		a.Summary += "; " + v.reasons[i].Text
		if v.reasons[i].Detail == "" {
			v.reasons = slices.Delete(slices.Clone(v.reasons), i, i+1)
		}
	}
	a.Summary += "."
	u := unfolding{seen: map[*reason]bool{}, detailed: map[string]bool{}, keep: 3}
	if full {
		u.keep = 100
	}
	a.Steps = u.steps(v.reasons)
	return a
}

// changeableFirst puts what a person can change before what has merely happened.
func changeableFirst(roots []*reason) []*reason {
	return append(only(roots, (*reason).isChangeable), only(roots, func(r *reason) bool { return !r.isChangeable() })...)
}

func causesOf(reasons []*reason) []Cause {
	causes := make([]Cause, len(reasons))
	for i, r := range reasons {
		causes[i] = r.Cause
	}
	return causes
}

// foldStickiness makes one cause of the stickiness that resources have for one node.
func foldStickiness(causes []Cause) (folded []Cause) {
	for _, alike := range partition(causes, func(c Cause) string {
		if c.Kind == model.CauseStickiness {
			return c.Nodes[0]
		}
		return c.Text
	}) {
		c := alike[0]
		if len(alike) > 1 {
			names := make([]string, len(alike))
			for i := range alike {
				names[i] = alike[i].Resource
			}
			c.Text = c.Setting + " holds " + prose.Some(names, 3) + " on " + c.Nodes[0]
		}
		folded = append(folded, c)
	}
	return folded
}

// A summary names maxClauses root causes, or up to maxChangeable that a person can change.
const maxClauses, maxChangeable = 3, 12

// clauses joins the first few causes into part of a sentence. It never holds just one back.
func clauses(causes []Cause, most int) string {
	text := causes[0].Text
	for i, c := range causes[1:] {
		switch {
		case i+1 == most && i+2 < len(causes):
			return text + ", among other causes"
		case i+2 == len(causes):
			text += ", and " + c.Text
		default:
			text += ", " + c.Text
		}
	}
	return text
}

// unfolding turns reasons, which are shared, into a tree of bounded size.
type unfolding struct {
	seen map[*reason]bool
	// detailed has the texts whose details have been given.
	detailed map[string]bool
	// keep is how many links are shown at each end of a long chain.
	keep int
}

func (u unfolding) steps(reasons []*reason) (steps []Step) {
	for _, r := range reasons {
		steps = append(steps, u.chain(r))
	}
	return steps
}

// chain unfolds r and the run of single causes below it.
func (u unfolding) chain(r *reason) Step {
	run := []*reason{r}
	for len(r.because) == 1 && !u.seen[r] {
		u.seen[r] = true
		r = r.because[0]
		run = append(run, r)
	}
	step := Step{Cause: r.Cause, Aside: r.aside, Repeated: u.seen[r] && len(r.because) > 0}
	if u.detailed[r.Text] {
		step.Detail = ""
	}
	u.seen[r], u.detailed[r.Text] = true, true
	if !step.Repeated {
		step.Because = u.steps(r.because)
	}
	run = run[:len(run)-1]
	if skipped := len(run) - 2*u.keep; skipped > 2 {
		gap := &reason{Cause: Cause{Kind: run[u.keep].Kind, Text: fmt.Sprintf("and so on, through %d more links", skipped)}}
		run = append(append(run[:u.keep], gap), run[len(run)-u.keep:]...)
	}
	for i := len(run) - 1; i >= 0; i-- {
		step = Step{Cause: run[i].Cause, Aside: run[i].aside, Because: []Step{step}}
	}
	return step
}
