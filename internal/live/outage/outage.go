// Package outage works out how long a service is interrupted: the time to notice a
// failure, to fence, and to run the actions on the longest path to its return.
package outage

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pacesim/pacesim/model"
)

// Outage is how long a service is interrupted: from the failure or, if there is none,
// from its own stop, to the end of its start or promotion.
type Outage struct {
	// ExpectedSeconds rests on the times that are given or recorded, or else on small
	// defaults. WorstSeconds has every operation take as long as its timeout allows.
	ExpectedSeconds float64 `json:"expected_seconds"`
	WorstSeconds    float64 `json:"worst_seconds"`
	// Partial is set if other instances of the service go on serving meanwhile.
	Partial bool `json:"partial,omitempty"`
	// Parts are what the expected time is made of, in order.
	Parts []Part `json:"parts,omitempty"`
}

// Expected returns ExpectedSeconds as a duration.
func (o Outage) Expected() time.Duration {
	return time.Duration(math.Round(o.ExpectedSeconds*1000)) * time.Millisecond
}

// String returns text such as "17 s, at worst 2 min 15 s".
func (o Outage) String() string {
	return Words(o.ExpectedSeconds) + ", at worst " + Words(o.WorstSeconds)
}

// Path returns text such as "noticing 6.6 s + fencing n1 5 s + start db 2 s". Of a long
// one it leaves out the middle.
func (o Outage) Path() string {
	const head, tail = 6, 2
	var (
		words   []string
		skipped float64
	)
	parts := slices.DeleteFunc(slices.Clone(o.Parts), func(p Part) bool { return p.Seconds < 0.05 })
	for i, part := range parts {
		if len(parts) <= head+tail+1 || i < head || i >= len(parts)-tail {
			words = append(words, part.String())
			continue
		}
		skipped += part.Seconds
		if i == len(parts)-tail-1 {
			words = append(words, strconv.Itoa(len(parts)-head-tail)+" more "+Words(skipped))
		}
	}
	return strings.Join(words, " + ")
}

// Part is one stretch of an [Outage].
type Part struct {
	Kind PartKind `json:"kind"`
	// Resource is the one that an Operation is for, or the device that does the Fencing.
	Resource string       `json:"resource,omitempty"`
	Action   model.Action `json:"action,omitempty"`
	// Node is where an Operation runs, or the target of Fencing.
	Node    string  `json:"node,omitempty"`
	Seconds float64 `json:"seconds"`
}

// PartKind classifies a [Part].
type PartKind string

// The kinds of part.
const (
	// Noticing lasts until a monitor has failed, or a new membership is agreed.
	Noticing PartKind = "noticing"
	// Deciding is the election of a coordinator, and scheduling.
	Deciding      PartKind = "deciding"
	FencingDelay  PartKind = "fencing-delay"
	FailedFencing PartKind = "failed-fencing"
	Fencing       PartKind = "fencing"
	Operation     PartKind = "operation"
	// Retrying is a failure that is repeated until it reaches migration-threshold.
	Retrying PartKind = "retrying"
	// Waiting is the time until a later event brings the service back.
	Waiting PartKind = "waiting"
)

// String returns text such as "start db 2 s".
func (p Part) String() string {
	what := string(p.Kind)
	switch p.Kind {
	case FencingDelay:
		what = "fencing delay"
	case FailedFencing:
		what = p.Resource + " failing"
	case Fencing:
		what = "fencing " + p.Node
	case Operation:
		what = string(p.Action) + " " + p.Resource
	}
	return what + " " + Words(p.Seconds)
}

// Words returns text such as "0.3 s", "17 s", "2 min 15 s" or "3 h 5 min".
func Words(seconds float64) string {
	whole := int64(math.Round(seconds))
	both := func(large int64, largeUnit string, small int64, smallUnit string) string {
		if small == 0 {
			return strconv.FormatInt(large, 10) + largeUnit
		}
		return strconv.FormatInt(large, 10) + largeUnit + " " + strconv.FormatInt(small, 10) + smallUnit
	}
	switch {
	case seconds < 10:
		return strconv.FormatFloat(math.Round(seconds*10)/10, 'f', -1, 64) + " s"
	case whole < 120:
		return strconv.FormatInt(whole, 10) + " s"
	case whole < 3600:
		return both(whole/60, " min", whole%60, " s")
	}
	return both(whole/3600, " h", whole%3600/60, " min")
}

func secondsOf(d time.Duration) float64 {
	return float64(d.Round(time.Millisecond).Milliseconds()) / 1000
}
