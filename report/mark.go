package report

import (
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/whatif"
)

// mark is what becomes of a service or a node. It names an icon, and a class of the styles.
// Each kind of effect is a mark too.
type mark string

const (
	lost      = mark(whatif.Lost)
	moved     = mark(whatif.Moved)
	restarted = mark(whatif.Restarted)
	reduced   = mark(whatif.Reduced)
	promoted  = mark(whatif.Promoted)
	started   = mark(whatif.Started)

	stopped  mark = "stopped" // without being a loss, or in a single transition
	blocked  mark = "blocked"
	restless mark = "restless"
	down     mark = "down" // stopped before and after
	demoted  mark = "demoted"
	reloaded mark = "reloaded"
	steady   mark = "steady"

	// These are for nodes and sentences.
	fenced  mark = "fenced"
	warning mark = "warning"
	note    mark = "note"
	timed   mark = "timed"
	fine    mark = "fine"
)

// look is how a mark is shown.
type look struct {
	Mark mark `json:"mark"`
	// One and Several follow that many subjects. Label stands alone.
	One     string `json:"one,omitempty"`
	Several string `json:"-"`
	Label   string `json:"label,omitempty"`
	// Icon is the path of a drawing of 16 by 16.
	Icon string `json:"icon"`

	Alarming bool `json:"alarming,omitempty"`
}

const (
	crossIcon  = "M4 4l8 8M12 4l-8 8"
	barredIcon = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M4.2 4.2l7.6 7.6"
	circleIcon = "M13 8a5 5 0 1 1-1.7-3.75M12 1.5v3.3H8.7"
	lowerIcon  = "M4 3.5l4 4 4-4M4 8l4 4 4-4"
)

// looks has the gravest first.
var looks = []look{
	{mark(whatif.RunningTwice), "runs twice", "run twice", "running twice", "M2.5 2.5h8v8h-8zM5.5 13.5h8v-8", true},
	{lost, "is lost", "are lost", "lost", crossIcon, true},
	{mark(whatif.LeftToChance), "is left to chance", "are left to chance", "left to chance", "M5.3 5.5a2.7 2.7 0 1 1 4.2 2.3C8.5 8.4 8 9 8 10M8 13v.1", true},
	{mark(whatif.Stopping), "waits to stop", "wait to stop", "stopping", barredIcon, true},
	{mark(whatif.Unpromoted), "is promoted nowhere", "are promoted nowhere", "unpromoted", lowerIcon, true},
	{stopped, "stops", "stop", "stopped", crossIcon, true},
	{restless, "never comes to rest", "never come to rest", "restless", circleIcon, true},
	{blocked, "is blocked", "are blocked", "blocked", barredIcon, true},
	{down, "is not running", "are not running", "not running", "M5 5h6v6H5z", true},
	{moved, "moves", "move", "moved", "M2.5 8h11M9.5 4l4 4-4 4", false},
	{restarted, "restarts", "restart", "restarted", circleIcon, false},
	{mark(whatif.Migrated), "migrates", "migrate", "migrated", "M2 8h1.5M6 8h1.5M10 8h3.5M9.5 4l4 4-4 4", false},
	{reduced, "has fewer instances", "have fewer instances", "reduced", "M4 8h8", false},
	{promoted, "is promoted", "are promoted", "promoted", "M4 8l4-4 4 4M4 12.5l4-4 4 4", false},
	{demoted, "is demoted", "are demoted", "demoted", lowerIcon, false},
	{started, "starts", "start", "started", "M5 3.5v9L12.5 8z", false},
	{reloaded, "reloads", "reload", "reloaded", "M3 6h9.5L10 3.5M13 10H3.5L6 12.5", false},
	{steady, "is unchanged", "are unchanged", "unchanged", "M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3", false},

	{Mark: fenced, One: "is fenced", Several: "are fenced", Icon: "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z"},
	{Mark: warning, Icon: "M8 2.2 1.8 13.3h12.4zM8 6.5v3M8 11.4v.1"},
	{Mark: note, Icon: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5v3.3M8 5.2v.1"},
	{Mark: timed, Icon: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 4.5V8l2.5 1.5"},
	{Mark: fine, Icon: "M3 8.5 6.5 12 13 4.5"},
	{Mark: "search", Icon: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14"},
}

// gravity is least for the gravest mark.
func (m mark) gravity() int { return slices.IndexFunc(looks, func(l look) bool { return l.Mark == m }) }

// Look returns how the mark is shown.
func (m mark) Look() look { return looks[m.gravity()] }

func (m mark) verb() verb { return verb{m.Look().One, m.Look().Several} }

// markOfEffect takes account of the one exception: a fence device is no service, so to be
// without it is no loss.
func markOfEffect(e whatif.Effect) mark {
	if e.Kind == whatif.Lost && !e.IsLoss() {
		return stopped
	}
	return mark(e.Kind)
}

// markOfState returns steady for a state that has no mark.
func markOfState(state explain.State) mark {
	marks := map[explain.State]mark{
		explain.Stopped: down, explain.Stopping: stopped, explain.Blocked: blocked, explain.Starting: started,
		explain.Moving: moved, explain.Restarting: restarted, explain.Recovering: restarted, explain.Reloading: reloaded,
		explain.Promoting: promoted, explain.Demoting: demoted, explain.Fenced: fenced, explain.Restless: restless,
		explain.Unpromoted: mark(whatif.Unpromoted), explain.RunningTwice: mark(whatif.RunningTwice), explain.LeftToChance: mark(whatif.LeftToChance),
	}
	if m, ok := marks[state]; ok {
		return m
	}
	return steady
}

// mark gives each service that has no effect the mark that its explanation calls for.
func (s *story) mark(resources []*resource) {
	for _, r := range resources {
		if r.Service && r.effect == nil {
			r.Mark = s.markWithoutEffect(r)
		}
	}
}

func (s *story) markWithoutEffect(r *resource) mark {
	told, ran, runs := markOfState(r.state), serves(r.Before), serves(r.After)
	switch {
	case ran && !runs:
		return stopped
	case told == restless, told == blocked && len(r.After) > 0:
		return told
	case !runs:
		return down
	case told == reloaded, told == mark(whatif.Unpromoted):
		return told
	case !s.single:
		// The effects have every change. An explanation also tells of what was pending.
		return steady
	case slices.ContainsFunc(r.After, func(p place) bool {
		return p.Promoted && !slices.Contains(r.Before, place{Node: p.Node, Promoted: true})
	}):
		return promoted
	case told == stopped:
		return reduced
	case told == down && len(r.After) >= len(r.Before):
		return steady
	case told == down, told == steady && len(r.After) < len(r.Before):
		return reduced
	case told == started && ran && len(r.After) <= len(r.Before):
		// The scheduler has forgotten the history of a node that went offline.
		return moved
	}
	return told
}
