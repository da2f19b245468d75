package conformance

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
)

// stage is the cluster of a scenario, which is kept in a file.
type stage struct {
	t            testing.TB
	program      Program
	file, script string
}

func newStage(t testing.TB, program Program, configuration string) *stage {
	s := &stage{t: t, program: program, file: filepath.Join(t.TempDir(), "cib.xml"), script: "configure\n" + configuration + "\n"}
	s.save(nil)
	return s
}

// do carries out a command, and returns the lines that it shows.
func (s *stage) do(command string) []string {
	words := strings.Fields(command)
	switch args := words[1:]; words[0] {
	case "settle":
		s.settle(args)
	case "crm":
		s.script += command + "\n"
		s.save(s.status())
	case "attribute":
		s.setAttributes(args[0], args[1:])
	case "record":
		s.record(args[0], args[1], model.Action(args[2]), args[3:])
	case "edit":
		s.edit(args[0], args[1:])
	case "crm_simulate":
		return decisionsIn(s.simulate(args...))
	case "status":
		return tidyLines(s.simulate(args...))
	case "graph":
		report, dot := s.simulateInto("--save-dotfile", args)
		return slices.Concat(decisionsIn(report), []string{""}, actionsIn(dot))
	case "details":
		_, graph := s.simulateInto("--save-graph", args)
		return detailsIn(s.t, graph)
	default:
		s.t.Fatalf("%q is not a command", command)
	}
	return nil
}

func (s *stage) simulate(flags ...string) string {
	return Clockless(run(s.t, s.program, slices.Concat(flags, []string{"-x", s.file})...))
}

// simulateInto also returns the file that a flag has the program write.
func (s *stage) simulateInto(flag string, flags []string) (report, saved string) {
	path := s.file + ".saved"
	report = s.simulate(slices.Concat(flags, []string{"--run", flag, path})...)
	return report, Clockless(take(path))
}

// settle gives the flags to the first transition.
func (s *stage) settle(flags []string) {
	for range 5 {
		if !strings.Contains(s.simulate(append(flags, "--in-place")...), "Resource action") {
			return
		}
		flags = nil
	}
	s.t.Fatal("the cluster does not settle")
}

// save writes the script's configuration with a status, or with a new one.
func (s *stage) save(status *model.Status) {
	cluster, err := crmsh.Parse("scenario", s.script)
	if err != nil {
		s.t.Fatal(err)
	}
	if status == nil {
		status = &model.Status{Quorum: true}
		for _, n := range cluster.Nodes {
			status.Nodes = append(status.Nodes, model.NodeState{
				ID: cmp.Or(n.ID, n.Name), Name: n.Name,
				Member: "true", Controller: "online", Join: model.JoinMember, Expected: model.JoinMember,
			})
		}
	}
	cluster.Status = status
	var document bytes.Buffer
	if err := cib.Write(&document, cluster); err != nil {
		s.t.Fatal(err)
	}
	s.write(document.Bytes())
}

func (s *stage) write(document []byte) {
	if err := os.WriteFile(s.file, document, 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) status() *model.Status {
	cluster, err := cib.ReadFile(s.file)
	if err != nil {
		s.t.Fatal(err)
	}
	return cluster.Status
}

// stateIn returns the state of a node. One that has none yet is a remote node.
func stateIn(status *model.Status, node string) *model.NodeState {
	i := slices.IndexFunc(status.Nodes, func(n model.NodeState) bool { return n.Name == node })
	if i < 0 {
		i = len(status.Nodes)
		status.Nodes = append(status.Nodes, model.NodeState{ID: node, Name: node, Remote: true})
	}
	return &status.Nodes[i]
}

func (s *stage) setAttributes(node string, pairs []string) {
	status := s.status()
	state := stateIn(status, node)
	if len(state.Attributes) == 0 {
		state.Attributes = model.Sets{{}}
	}
	set := &state.Attributes[0]
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		set.Attrs = slices.DeleteFunc(set.Attrs, func(a model.Attr) bool { return a.Name == name })
		set.Attrs = append(set.Attrs, model.Pair(name, text))
	}
	s.save(status)
}

// record writes what crm_simulate cannot inject: operations that are pending or
// could not run, and the halves of a migration. It counts no failure.
func (s *stage) record(node, resource string, operation model.Action, options []string) {
	given := map[string]string{}
	for _, option := range options {
		name, text, _ := strings.Cut(option, "=")
		given[name] = text
	}
	number := func(name string) int {
		n, err := strconv.Atoi(cmp.Or(given[name], "0"))
		if err != nil {
			s.t.Fatal(err)
		}
		return n
	}
	entry := model.HistoryEntry{
		Key: fmt.Sprintf("%s_%s_%d", resource, operation, number("interval")), Operation: operation, Interval: model.Millis(number("interval")),
		Node: node, Status: model.ExecStatus(number("status")), Code: model.ExitCode(number("rc")), FeatureSet: "3.20.0",
	}

	// The entry follows all others, and ran with the same agent and parameters as
	// the rest of its resource's.
	status, agent := s.status(), model.OCF("heartbeat", "Dummy")
	for _, state := range status.Nodes {
		for _, history := range state.History {
			for _, e := range history.Entries {
				entry.CallID, entry.Time = max(entry.CallID, e.CallID), max(entry.Time, e.Time)
				if history.ID == resource && e.Interval == entry.Interval {
					agent, entry.Digest = history.Agent, cmp.Or(entry.Digest, e.Digest)
				}
			}
		}
	}
	entry.CallID++
	entry.Time++
	entry.TransitionKey = fmt.Sprintf("1:%d:%d:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", entry.CallID, number("expected"))
	if entry.Status == model.ExecPending {
		entry.CallID, entry.Code = model.NotRecorded, model.ExitPending
	}
	entry.TransitionMagic = fmt.Sprintf("%d:%d;%s", entry.Status, entry.Code, entry.TransitionKey)

	entry.ID = resource + "_last_0"
	switch {
	case operation == model.MigrateTo:
		entry.ID, entry.MigrateSource, entry.MigrateTarget = entry.Key, node, given["peer"]
	case operation == model.MigrateFrom:
		entry.ID, entry.MigrateSource, entry.MigrateTarget = entry.Key, given["peer"], node
	case entry.Status != model.ExecPending && int(entry.Code) != number("expected"):
		entry.ID = resource + "_last_failure_0"
	case entry.Interval > 0:
		entry.ID = entry.Key
	}

	state := stateIn(status, node)
	i := slices.IndexFunc(state.History, func(h model.ResourceHistory) bool { return h.ID == resource })
	if i < 0 {
		i = len(state.History)
		state.History = append(state.History, model.ResourceHistory{ID: resource, Agent: agent})
	}
	history := &state.History[i]
	history.Entries = slices.DeleteFunc(history.Entries, func(e model.HistoryEntry) bool { return e.ID == entry.ID })
	history.Entries = append(history.Entries, entry)
	s.save(status)
}

// edit sets attributes of one element in the file. In a value, "+" stands for a
// space, and an empty one removes the attribute.
func (s *stage) edit(target string, pairs []string) {
	pattern := `(<cib [^>]*?)/?>`
	if target != "cib" {
		node, id, inside := strings.Cut(target, "/")
		pattern = `(<node_state [^>]*uname="` + node + `"[^>]*?)/?>`
		if inside {
			pattern = `(?s)<node_state [^>]*uname="` + node + `".*?(<\w+ id="` + id + `"[^>]*?)/?>`
		}
	}
	document := contents(s.t, s.file)
	at := regexp.MustCompile(pattern).FindStringSubmatchIndex(document)
	if at == nil {
		s.t.Fatalf("there is no element %s", target)
	}
	tag := document[at[2]:at[3]]
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		tag = regexp.MustCompile(` `+name+`="[^"]*"`).ReplaceAllString(tag, "")
		if text != "" {
			tag += fmt.Sprintf(" %s=%q", name, strings.ReplaceAll(text, "+", " "))
		}
	}
	s.write([]byte(document[:at[2]] + tag + document[at[3]:]))
}
