package logs

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unique"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// message is one way in which some release words an event.
type message struct {
	kind Kind
	// sign is in every such line, and is quicker to look for than the pattern.
	sign    []byte
	pattern pasted.Pattern
}

func worded(kind Kind, sign, pattern string) message {
	return message{kind, []byte(sign), sync.OnceValue(func() *regexp.Regexp {
		names := strings.NewReplacer(
			"{transition}", `(?P<transition>\d{1,9})`,
			"{input}", `(?P<input>\S*pe-(?:input|warn|error)-\d+[\w.]*)`,
			"{resource}", `(?P<resource>[\w.:-]+)`,
			"{operation}", `(?P<operation>start|stop|promote|demote|migrate_to|migrate_from|monitor)`,
			"{node}", `(?P<node>[\w.-]+)`,
		)
		return regexp.MustCompile("^" + names.Replace(pattern))
	})}
}

var messages = []message{
	worded(Calculated, "Calculated ", `Calculated [Tt]ransition {transition}\b.*? {input}`),
	worded(Aborted, " aborted", `Transition (?:{transition} )?aborted\b(?P<result>[^|]*).*`),
	worded(Finished, "(Complete=", `Transition {transition} \(Complete=.* (?P<result>Skipped=\d+, Incomplete=\d+), Source={input}\)`),
	worded(Began, "Initiating ", `Initiating (?:\w+ operation|action \d+: \w+) {resource}_{operation}_0 (?:locally )?on {node}`),
	worded(Began, "Requesting local ", `Requesting local execution of {operation} operation for {resource} on {node}`),
	worded(Ended, "Result of ", `Result of {operation} operation for {resource} on {node}: (?:\d+ \()?(?P<result>[^|()]*)`),
	worded(Ended, "Operation ", `Operation {resource}_{operation}_[1-9]\d*: (?P<result>[^(]*)\(node={node}`),
	worded(Ended, "Operation ", `Operation {resource}_(?P<operation>start|stop|promote|demote)_0: (?P<result>[^(]*)\(node={node}`),
	worded(Ended, ") confirmed: ", `Transition \d+ action \d+ \({resource}_{operation}_0 on {node}\) confirmed: (?P<result>(?i:ok))`),
	worded(Ended, ": expected '", `Transition \d+ action \d+ \({resource}_(?P<operation>start|stop|promote|demote)_0 on {node}\): expected '[^']*' but got '(?P<result>[^']*)`),
	worded(Fenced, " terminated (", `Peer {node} was (?P<not>not )?terminated \(\w+\) by (?:the cluster|<anyone>|(?P<by>[\w.-]+)) .*?: (?P<result>[^|(]*)(?:.*\b(?:event|ref)=(?P<id>[0-9a-f-]{36}))?`),
	worded(FencerReplied, "Operation ", `Operation '?(?:reboot|off|poweroff)'? (?:of|targeting) {node} (?:(?:by|on) \S+ )?for \S+(?: at \S+)?: (?P<result>[^|]*)`),
	worded(GaveUp, "Too many failures", `Too many failures (?:\(\d+\) )?to fence {node}`),
	worded(Lost, " state is now lost", `(?:\w+: )?Node {node}(?:\[\d+\] -)? state is now lost`),
	worded(Silent, "Token has not been", `Token has not been received in (?P<silence>\d{1,9}) ms`),
}

// messageStart matches all that comes before a message: the daemon, the level and the
// function, in the order of any release. Agents and the executor, which repeats their
// output, may say anything, and are not among these daemons.
var messageStart = pasted.NewPattern(`^\s*(?:(?:pacemaker-(?:controld|schedulerd|fenced)|crmd|pengine|stonith-ng):?\s*(?:\[\d+\])?:?\s*(?:\(\S+\)\s+)?` +
	`(?i:info|notice|warn|warning|error|crit):\s+(?:[a-z_]+:\s+)?|(?:corosync(?:\[\d+\]:)?\s+)?(?:[a-z]+\s+)?\[TOTEM \]\s+)`)

// daemons are signs of the same, by which most lines of a system's log are passed over.
var daemons = bytes.Fields([]byte("-controld -schedulerd -fenced crmd pengine stonith-ng TOTEM"))

// parse returns the event of a line, which shares no memory with it.
func parse(line []byte) (Event, bool) {
	if !slices.ContainsFunc(daemons, func(name []byte) bool { return bytes.Contains(line, name) }) {
		return Event{}, false
	}
	for _, m := range messages {
		if !bytes.Contains(line, m.sign) {
			continue
		}
		at, host, rest, ok := header(string(line))
		start := messageStart().FindString(rest)
		if !ok || start == "" {
			return Event{}, false
		}
		parts := m.pattern.Find(rest[len(start):])
		if parts != nil {
			return m.event(Event{Kind: m.kind, At: at, Host: kept(host)}, parts)
		}
	}
	return Event{}, false
}

func (m message) event(e Event, parts []string) (Event, bool) {
	field := func(name string) string {
		i := m.pattern().SubexpIndex(name)
		if i < 0 {
			return ""
		}
		return parts[i]
	}
	// The patterns let only numbers through, and an absent one counts as zero.
	e.Transition, _ = strconv.Atoi(field("transition"))
	silence, _ := strconv.Atoi(field("silence"))
	e.Silence = time.Duration(silence) * time.Millisecond
	e.Input, e.Resource, e.Operation = kept(field("input")), kept(field("resource")), model.Action(kept(field("operation")))
	e.Node, e.By, e.ID = kept(field("node")), kept(field("by")), kept(field("id"))

	result := strings.ToLower(strings.TrimSpace(field("result")))
	switch e.Kind {
	case Aborted:
		e.Reason = phraseFor(result, abortReasons)
		// The controller says the same of a transition that is long over.
		return e, !strings.Contains(parts[0], "complete=true") && !strings.Contains(parts[0], ", 1)")
	case Finished:
		e.OK = result == "skipped=0, incomplete=0"
	case Fenced:
		e.OK = field("not") == ""
		if !e.OK {
			e.Reason = phraseFor(result, fencingReasons)
		}
	case FencerReplied:
		e.OK = strings.HasPrefix(result, "ok")
	case Ended:
		e.OK = result == "ok" || e.Operation == model.Monitor && (result == "promoted" || result == "master")
		if !e.OK {
			e.Reason = cmp.Or(phraseFor(result, operationReasons), "failed")
		}
		return e, !strings.HasPrefix(result, "cancel") && !strings.Contains(result, "degraded")
	}
	return e, true
}

// kept returns a copy of a name, of which a log has few, and each many times.
func kept(name string) string { return unique.Make(name).Value() }

// phrase is what to say of a result that contains sign.
type phrase struct{ sign, text string }

var (
	abortReasons = []phrase{
		{"transient attribute change", "a node attribute changed"},
		{"configuration change", "the configuration changed"},
		{"non-status change", "the configuration changed"},
		{"stonith failed", "fencing failed"},
		{"fencing failed", "fencing failed"},
		{"event failed", "an operation failed"},
		{"action lost", "an operation gave no result"},
		{"node failure", "a node failed"},
		{"node join", "a node joined"},
		{"quorum", "quorum changed"},
	}
	fencingReasons = []phrase{
		{"no such device", "no device could fence it"},
		{"no fence device", "no device could fence it"},
		{"timer expired", "it timed out"},
		{"timed out", "it timed out"},
		{"timeout", "it timed out"},
	}
	operationReasons = []phrase{
		{"timed out", "timed out"},
		{"not running", "found it not running"},
	}
)

func phraseFor(result string, phrases []phrase) string {
	for _, p := range phrases {
		if strings.Contains(result, p.sign) {
			return p.text
		}
	}
	return ""
}
