package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/rollout"
)

// lone is one host going through a play by itself, which takes no steps or positions.
type lone struct {
	name    string
	failing []string
	ran     []string
	// notified is whether the only handler is due, and left whether the host has ended.
	notified, left bool
}

// entry is a task or a block, as it is written and as a lone host runs it.
type entry struct {
	text string
	run  func(h *lone) (ok bool)
}

func (h *lone) take(task string) bool {
	h.ran = append(h.ran, task)
	return !slices.Contains(h.failing, task)
}

func (h *lone) flush() bool {
	due := h.notified && !h.left
	h.notified = false
	return !due || h.take("h")
}

// author writes random plays.
type author struct {
	*rand.Rand
	// keywords are those that it scatters over tasks and blocks.
	keywords []string
	files    strings.Builder
	tasks    []string
}

func (a *author) keyword() string {
	if len(a.keywords) == 0 || a.IntN(4) > 0 {
		return ""
	}
	return ", " + a.keywords[a.IntN(len(a.keywords))]
}

func (a *author) list(depth, least int) entry {
	entries := make([]entry, least+a.IntN(3))
	texts := make([]string, len(entries))
	for i := range entries {
		entries[i] = a.entry(depth)
		texts[i] = entries[i].text
	}
	return entry{"[" + strings.Join(texts, ", ") + "]", func(h *lone) bool {
		return !slices.ContainsFunc(entries, func(e entry) bool { return !h.left && !e.run(h) })
	}}
}

func (a *author) entry(depth int) entry {
	name, only := fmt.Sprint("t", len(a.tasks)), string(rune('a'+a.IntN(3)))
	a.tasks = append(a.tasks, "h")
	switch kind := a.IntN(10); {
	case kind < 2 && depth > 0:
		return a.block(depth - 1)
	case kind < 4 && depth > 0:
		contents := a.list(depth-1, 0)
		fmt.Fprintf(&a.files, "-- %s.yml --\n%s\n", name, contents.text)
		text := fmt.Sprintf(`{name: i, include_tasks: %s.yml, loop: [1, 2], when: "item == 2 or inventory_hostname == '%s'"}`, name, only)
		return entry{text, func(h *lone) bool { return h.take("i") && (h.name != only || contents.run(h)) && contents.run(h) }}
	case kind == 4:
		return entry{"{meta: flush_handlers}", (*lone).flush}
	case kind == 5 && a.IntN(3) == 0:
		return entry{fmt.Sprintf(`{meta: end_host, when: "inventory_hostname == '%s'"}`, only), func(h *lone) bool {
			h.left = h.name == only
			return true
		}}
	}
	a.tasks[len(a.tasks)-1] = name
	notifies := a.IntN(3) == 0
	return entry{fmt.Sprintf("{%s: , notify: h, changed_when: %t%s}", name, notifies, a.keyword()), func(h *lone) bool {
		ok := h.take(name)
		h.notified = h.notified || ok && notifies
		return ok
	}}
}

func (a *author) block(depth int) entry {
	body, rescue, always := a.list(depth, 1), a.list(depth, 0), a.list(depth, 0)
	return entry{fmt.Sprintf("{block: %s, rescue: %s, always: %s%s}", body.text, rescue.text, always.text, a.keyword()), func(h *lone) bool {
		ok := body.run(h) || rescue.text != "[]" && rescue.run(h)
		return always.run(h) && ok
	}}
}

// predict writes a play and some faults, and returns what comes of them and the play.
func (a *author) predict(t *testing.T, settings string, options rollout.Options) (*rollout.Result, entry, []rollout.Fault) {
	t.Helper()
	tasks := a.list(3, 2)
	for range 4 {
		options.Fail = append(options.Fail, rollout.Fault{Host: string(rune('a' + a.IntN(3))), Task: a.tasks[a.IntN(len(a.tasks))]})
	}
	text := play + settings + "  handlers: [{name: h, x: }]\n  tasks: " + tasks.text + "\n" + a.files.String()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(text, options.Fail)
		}
	})
	result, err := project(text).predict(options)
	if err != nil {
		t.Fatal(err)
	}
	return result, tasks, options.Fail
}

func TestHostsFareAsAloneUnlessAKeywordTiesThem(t *testing.T) {
	for seed := range uint64(400) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			a := author{Rand: rand.New(rand.NewPCG(seed, 0))}
			result, tasks, faults := a.predict(t, "", rollout.Options{})
			for _, got := range result.Plays[0].Batches[0].Hosts {
				h := &lone{name: got.Name}
				for _, fault := range faults {
					if fault.Host == h.name {
						h.failing = append(h.failing, fault.Task)
					}
				}
				ok := tasks.run(h) && h.flush() || h.left
				if !slices.Equal(result.Ran[h.name], h.ran) || got.Out == ok {
					t.Errorf("%s ran %v and is out: %t; want %v and %t", h.name, result.Ran[h.name], got.Out, h.ran, !ok)
				}
			}
		})
	}
}

func TestEveryHostIsAccountedFor(t *testing.T) {
	settings := []string{"", "  max_fail_percentage: 40\n", "  force_handlers: yes\n", "  run_once: yes\n", "  any_errors_fatal: yes\n  force_handlers: yes\n"}
	for seed := range uint64(400) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			a := author{Rand: rand.New(rand.NewPCG(seed, 1)), keywords: []string{"run_once: yes", "any_errors_fatal: yes", "ignore_errors: yes"}}
			result, _, _ := a.predict(t, settings[a.IntN(len(settings))], rollout.Options{ShrinkingBatch: seed%3 == 0})
			for _, h := range result.Plays[0].Batches[0].Hosts {
				unfinished := slices.Contains(result.HalfDone, h.Name) || slices.Contains(result.Untouched, h.Name)
				cutShort := h.Outcome == rollout.Failed || h.Outcome == rollout.Stopped
				if unfinished == (h.Outcome == rollout.Completed) || cutShort && (!h.Out || result.Exit == 0) {
					t.Errorf("%+v is unfinished: %t, with status %d", h, unfinished, result.Exit)
				}
			}
		})
	}
}
