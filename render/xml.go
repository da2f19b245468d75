package render

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// XMLOptions adds to [Options] what an XML report says of the command that
// made it.
type XMLOptions struct {
	Options
	// Command is the command line, a word to an item.
	Command []string
	// ExitStatus and Errors tell how the command ended.
	ExitStatus int
	Errors     []string
}

// XML writes the report of crm_simulate --output-as=xml. A nil result gives the
// document of a command that failed before it had one.
//
// After events crm_simulate loses the rest of its document. XML instead nests
// the events in their list, as Pacemaker's schema says, and goes on.
func XML(w io.Writer, result *pengine.Result, opts XMLOptions) error {
	if result != nil && result.Before == nil {
		return errNoResult
	}
	x := xmlReport{markup: newMarkup(w), Options: opts.Options}
	x.start("pacemaker-result").attr("api-version", "2.38").attr("request", commandLine(opts.Command))
	if result != nil {
		x.result(opts.shown(result))
	}
	x.start("status").attr("code", decimal(opts.ExitStatus)).attr("message", exitText(opts.ExitStatus))
	if len(opts.Errors) > 0 {
		x.start("errors")
		for _, message := range opts.Errors {
			x.start("error").endWithText(message)
		}
		x.end()
	}
	x.end()
	x.end()
	return x.out.Flush()
}

func commandLine(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if strings.Contains(word, " ") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `\'`) + "'"
		}
	}
	return strings.Join(words, " ")
}

type xmlReport struct {
	markup
	Options
}

func (x *xmlReport) result(result *pengine.Result) {
	x.status("cluster_status", newStatus(result.Before, true))
	if list := modifications(result.Events, x.Arguments); len(list) > 0 {
		x.modifications(list)
	}
	if scheduled(result) {
		if x.Scores || x.Utilization {
			x.log(result.Log)
		}
		x.summary(result.Fencings, result.Changes)
	}
	if executed(result) {
		x.execution(result.Steps, result.Transition)
		x.status("revised_cluster_status", newStatus(result.After, false))
	}
}

func (x *xmlReport) modifications(list []modification) {
	// An attribute can stand only once, so the last event of a kind wins.
	settings := map[string]string{}
	for _, m := range list {
		if m.element == "" {
			for _, attr := range m.attrs {
				settings[attr.Name] = attr.Value
			}
		}
	}
	x.start("modifications").optional("quorum", settings["quorum"]).optional("watchdog", settings["watchdog"])
	defer x.end()
	for _, m := range list {
		if m.element != "" {
			x.start(m.element).attrs(m.attrs).end()
		}
		x.updates(m.updates)
	}
}

func (x *xmlReport) updates(updates []pengine.AttributeUpdate) {
	for _, u := range updates {
		x.start("inject_attr").attr("name", u.Name).attr("value", u.Value).
			attr("node_path", "/node_state").attr("cib_node", u.NodeID).end()
	}
}

func (x *xmlReport) log(log []pengine.LogEntry) {
	x.start(when(x.Scores, "allocations") + when(x.Scores && x.Utilization, "_") + when(x.Utilization, "utilizations"))
	defer x.end()
	for i := range log {
		e := &log[i]
		if e.Kind == pengine.Note || !x.shows(e.Kind) {
			continue
		}
		switch e.Kind {
		case pengine.AllocationScore:
			x.start("node_weight").attr("function", assigner(e.Placing)).attr("node", e.Node).
				attr("score", e.Score.String()).attr("id", e.Resource)
		case pengine.PromotionScore:
			x.start("promotion_score").attr("id", e.Resource).attr("score", e.Score.String()).optional("node", e.Node)
		case pengine.Utilization:
			x.start("utilization").attr("resource", e.Resource).attr("node", e.Node).attr("function", consumer)
		default:
			x.start("capacity").attr("node", e.Node).attr("comment", capacityLabel(e.Kind))
		}
		for _, amount := range e.Amounts {
			// The user's name becomes that of an element, so it must be a valid one.
			x.start(cmp.Or(xmlid.Sanitize(amount.Name), "_")).endWithText(amount.Value)
		}
		x.end()
	}
}

func (x *xmlReport) summary(fencings []pengine.Fencing, changes []pengine.Change) {
	x.start("actions")
	defer x.end()
	for _, f := range fencings {
		x.start("node_action").attr("task", "Fence ("+string(f.Action)+")").
			attr("node", f.Node+when(f.Launcher != "", " (resource: "+f.Launcher+")")).attr("reason", f.Reason).end()
	}
	for _, c := range changes {
		x.start("rsc_action").attr("action", strings.ToLower(string(c.Verb))).attr("resource", c.Resource)
		x.details(c)
		x.optional("reason", c.Reason).optional("blocked", when(c.Blocked, "true")).end()
	}
}

// details writes the attributes that correspond to [pengine.Change.Details].
func (x *xmlReport) details(c pengine.Change) {
	role, next := string(c.Role), string(c.NextRole)
	rolesMatter := c.Role == model.Unpromoted || c.Role == model.Promoted || c.NextRole == model.Promoted
	switch {
	case c.From == "" && rolesMatter:
		x.attr("role", role).attr("next-role", next).attr("dest", c.To)
	case c.From == "" || c.To == "":
		x.optional("role", when(rolesMatter, role)).attr("node", cmp.Or(c.From, c.To))
	case role == next && c.From == c.To:
		x.optional("role", when(rolesMatter, role)).attr("source", c.From)
	case role == next:
		x.attr("source", c.From).attr("dest", c.To).optional("role", when(rolesMatter, role))
	case c.From == c.To:
		x.attr("role", role).attr("next-role", next).attr("source", c.From)
	default:
		x.attr("role", role).attr("source", c.From).attr("next-role", next).attr("dest", c.To)
	}
}

func (x *xmlReport) execution(steps []pengine.Step, transition *pengine.Transition) {
	x.start("transition")
	defer x.end()
	actions := indexActions(transition)
	for i := range steps {
		step := &steps[i]
		a := actions[step.Action]
		switch {
		case a.Kind == pengine.PseudoAction:
			x.start("pseudo_action").attr("task", pseudoTask(step, a)).optional("node", pseudoNode(a))
		case a.Fence != "":
			x.start("fencing_action").attr("target", a.Node).attr("op", string(a.Fence))
		case a.Kind == pengine.ClusterAction:
			x.start("cluster_action").attr("task", string(a.Operation)).attr("node", a.Node).optional("id", stepName(step, a))
		default:
			x.start("rsc_action").attr("resource", stepName(step, a)).attr("op", string(a.Operation)).
				attr("node", a.Node).optional("interval", when(a.Interval != 0, decimal(a.Interval)))
		}
		x.end()
		x.updates(step.Updates)
	}
}
