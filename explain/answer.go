package explain

import (
	"fmt"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// Answer is the reply to one question.
type Answer struct {
	// Resource and Node are what was asked about. The overview has neither.
	Resource string `json:"resource,omitempty"`
	Node     string `json:"node,omitempty"`
	State    State  `json:"state"`
	// Summary is one sentence that gives the outcome and its root causes.
	Summary string `json:"summary"`
	// Causes are the root causes, 64 at most. Steps lead to each, and asides do not count.
	Causes []Cause `json:"causes"`
	// Steps lead from the outcome down to the causes.
	Steps []Step `json:"steps,omitempty"`
	// Score is set by [Explainer.Placement], if the node has one.
	Score *Score `json:"score,omitempty"`
	// Groups are set by [Explainer.Overview], the most serious first.
	Groups []Group `json:"groups,omitempty"`

	reasons []*reason
	goal    goal
	full    bool
}

// State is the outcome that an [Answer] explains.
type State string

// The states of a resource.
const (
	// Running resources stay as they are.
	Running State = "running"
	// Stopped resources do not run, and are given no node.
	Stopped State = "stopped"
	// Blocked resources need an action that cannot be carried out.
	Blocked State = "blocked"
	// Unmanaged resources run, but the cluster leaves them alone.
	Unmanaged State = "unmanaged"
	// Promoted resources have an instance in that role, and Unpromoted ones lack one.
	Promoted   State = "promoted"
	Unpromoted State = "unpromoted"
	// Elsewhere means running, but not on the node that was asked about.
	Elsewhere  State = "elsewhere"
	Starting   State = "starting"
	Stopping   State = "stopping"
	Moving     State = "moving"
	Restarting State = "restarting"
	Recovering State = "recovering"
	Reloading  State = "reloading"
	Promoting  State = "promoting"
	Demoting   State = "demoting"
	// RunningTwice resources run, or are promoted, on several sides of a split.
	RunningTwice State = "running-twice"
	// LeftToChance resources and nodes hang on a race between the sides of a split.
	LeftToChance State = "left-to-chance"
	// Restless resources are acted on again and again, with nothing to end that.
	Restless State = "restless"
)

// The states of a node. One that should be fenced and cannot be is [Blocked].
const (
	InUse State = "in-use"
	// Idle nodes could take resources, and get none.
	Idle        State = "idle"
	Unavailable State = "unavailable"
	Fenced      State = "fenced"
	// Unfenced nodes are given access to shared storage again.
	Unfenced State = "unfenced"
)

// The states of the cluster.
const (
	// Healthy means that everything runs, and nothing is about to change.
	Healthy  State = "healthy"
	Changing State = "changing"
	// Degraded means that something is, or will be, stopped, blocked,
	// unmanaged or unpromoted.
	Degraded State = "degraded"
)

// Cause is one fact that bears on an outcome.
type Cause struct {
	Kind model.CauseKind `json:"kind"`
	// Text is a clause that can follow "because". Detail, which may be empty,
	// adds the facts behind it in whole sentences.
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
	// The rest name what the text speaks of, where it does. Setting is an
	// option, an attribute or a capacity.
	Resource   string   `json:"resource,omitempty"`
	Nodes      []string `json:"nodes,omitempty"`
	Constraint string   `json:"constraint,omitempty"`
	Setting    string   `json:"setting,omitempty"`
}

// Step is a cause, with what in turn causes it.
type Step struct {
	Cause
	// Aside marks a fact that is worth knowing, but did not decide the outcome.
	Aside bool `json:"aside,omitempty"`
	// Repeated marks a step whose causes are given earlier in the answer.
	Repeated bool   `json:"repeated,omitempty"`
	Because  []Step `json:"because,omitempty"`
}

// Score is how a resource's score for one node came about.
type Score struct {
	// Resource is the one that holds the score: an instance, for a clone.
	Resource string `json:"resource"`
	// Contributions add up, by [model.Score.Add], to Total, which is the last
	// score that crm_simulate -s prints.
	Contributions []Contribution `json:"contributions"`
	Total         model.Score    `json:"total"`
	// Later are the contributions that come too late to be printed, such as a
	// ban for lack of capacity.
	Later []Contribution `json:"later,omitempty"`
}

// Contribution is one change to a score.
type Contribution struct {
	Cause
	Amount model.Score `json:"amount"`
}

// Group is all that one set of root causes brings about.
type Group struct {
	Causes  []Cause  `json:"causes"`
	Effects []Effect `json:"effects"`
}

// Effect is the state of one resource, or of one node.
type Effect struct {
	// Resource names a group, clone or bundle if all of it fares alike.
	Resource string `json:"resource,omitempty"`
	Node     string `json:"node,omitempty"`
	State    State  `json:"state"`
}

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
	a.Summary += "."
	u := unfolding{seen: map[*reason]bool{}, keep: 3}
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
	u.seen[r] = true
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
