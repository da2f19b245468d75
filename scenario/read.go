package scenario

import (
	"strconv"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

const (
	// formatVersion is the newest version that is read. A file that names none has
	// version 1, in every release.
	formatVersion = 1
	// maxItems bounds the steps of a scenario, and the events of a step.
	maxItems = 1000
)

var topKeys = []string{
	"version", "name", "cluster", "corosync", "start", "time", "options", "promotion-scores", "primary", "fence-time", "op-time", "steps",
}

// script is a scenario file as it was read.
type script struct {
	file, name        string
	cluster, corosync reference
	time              time.Time
	options           []model.Attr
	opening           whatif.Options
	steps             []step
	// mentions are the names that the cluster must have.
	mentions []mention
}

// reference is a path as it is written, and the place where it is.
type reference struct {
	path string
	at   yamldoc.Value
}

type step struct {
	at           yamldoc.Value
	name         string
	events       []model.Event
	expectations []expectation
}

// reader keeps its first error, so that reading need not stop to check for one.
type reader struct {
	script
	err error
}

func (r *reader) failf(at yamldoc.Value, format string, args ...any) {
	if r.err == nil {
		r.err = at.Errorf(format, args...)
	}
}

// parse reads the text of a scenario. It is strict, because a key that was passed
// over would be a check that never fails.
func parse(file, text string) (*script, error) {
	document, err := yamldoc.Parse(file, text)
	if err != nil {
		return nil, err
	}
	if !document.IsMapping() {
		return nil, document.Errorf(`not a scenario: expected the keys "cluster" and "steps", found %s`, document.Describe())
	}
	r := &reader{script: script{file: file}}
	r.version(document.Fields()) // first, as it explains whatever else would seem wrong
	for _, field := range r.keyed(document, "key", topKeys...) {
		r.setting(field)
	}
	switch {
	case r.cluster.path == "":
		r.failf(document, `the scenario names no cluster; add a line such as "cluster: cluster.xml"`)
	case len(r.steps) == 0:
		r.failf(document, `the scenario has no "steps"`)
	}
	return &r.script, r.err
}

func (r *reader) version(fields yamldoc.Fields) {
	field, found := fields.Find("version")
	if !found {
		return
	}
	switch version, err := strconv.Atoi(field.Value.Text()); {
	case err != nil || version < 1:
		r.failf(field.Key, "the version is a whole number, such as 1, not %s", field.Value.Describe())
	case version > formatVersion:
		r.failf(field.Key, "version %d needs a newer release of pacesim: this one reads up to %d", version, formatVersion)
	}
}

func (r *reader) setting(field yamldoc.Field) {
	switch v := field.Value; field.Key.Text() {
	case "name":
		r.name = r.text(v, "a name")
	case "cluster":
		r.cluster = reference{r.text(v, "the path of a file"), v}
	case "corosync":
		r.corosync = reference{r.text(v, "the path of a file"), v}
	case "start":
		if r.boolean(v) {
			r.opening.Start = whatif.StartAfresh
		}
	case "primary":
		for _, pair := range r.pairs(v, "RESOURCE: NODE") {
			r.opening.Primaries = append(r.opening.Primaries, model.Primary{Resource: r.mention(aPromotable, pair.Key), Node: r.mention(aHost, pair.Value)})
		}
	case "fence-time":
		r.opening.FenceTime = r.duration(v)
	case "op-time":
		r.operationTimes(v)
	case "time":
		r.time = r.moment(v)
	case "options":
		r.options = r.clusterOptions(v)
	case "promotion-scores":
		r.promotionScores(v)
	case "steps":
		if len(v.Items()) > maxItems {
			r.failf(field.Key, "a scenario may have at most %d steps", maxItems)
			return
		}
		for _, item := range v.Items() {
			r.steps = append(r.steps, r.step(item))
		}
	}
}

func (r *reader) step(v yamldoc.Value) step {
	s := step{at: v}
	for _, field := range r.keyed(v, "key of a step", "name", "events", "expect") {
		switch field.Key.Text() {
		case "name":
			s.name = r.text(field.Value, "a name")
		case "events":
			for _, event := range r.entries(field.Value, "event", EventKeys()) {
				s.events = append(s.events, r.events(event)...)
			}
		case "expect":
			for _, entry := range r.entries(field.Value, "expectation", expectationNames) {
				s.expectations = append(s.expectations, r.expectations(entry)...)
			}
		}
	}
	if len(s.events)+len(s.expectations) == 0 {
		r.failf(v, `the step has neither "events" nor "expect"`)
	}
	if len(s.events) > maxItems {
		r.failf(v, "a step may have at most %d events", maxItems)
	}
	return s
}

func (r *reader) clusterOptions(v yamldoc.Value) (options []model.Attr) {
	for _, field := range r.pairs(v, "OPTION: VALUE") {
		name, text := r.text(field.Key, "an option"), r.text(field.Value, "a value")
		if err := vocab.CheckOptionName(name); err != nil {
			r.failf(field.Key, "%v", err)
		} else if err := vocab.CheckOption(name, text); err != nil {
			r.failf(field.Value, "%v", err)
		}
		options = append(options, model.Pair(name, text))
	}
	return options
}

func (r *reader) promotionScores(v yamldoc.Value) {
	for _, resource := range r.pairs(v, "RESOURCE: {NODE: SCORE}") {
		for _, node := range r.pairs(resource.Value, "NODE: SCORE") {
			text := r.text(node.Value, "a score")
			// Pacemaker would read as many digits as there are, and drop the rest.
			score, valid := value.Score(text)
			if _, err := strconv.Atoi(text); !valid || err != nil && score.String() != strings.TrimPrefix(strings.ToUpper(text), "+") {
				r.failf(node.Value, "a score is a whole number or INFINITY, not %q", text)
			}
			r.opening.Scores = append(r.opening.Scores, whatif.PromotionScore{
				Resource: r.mention(aPromotable, resource.Key), Node: r.mention(aNode, node.Key), Score: score,
			})
		}
	}
}

func (r *reader) operationTimes(v yamldoc.Value) {
	for _, resource := range r.pairs(v, "RESOURCE: {ACTION: DURATION}") {
		for _, action := range r.pairs(resource.Value, "ACTION: DURATION") {
			r.opening.OperationTimes = append(r.opening.OperationTimes, whatif.OperationTime{
				Resource: r.mention(aResource, resource.Key), Action: model.Action(r.text(action.Key, "an action")), Duration: r.duration(action.Value),
			})
		}
	}
}
