package rollout

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// Options say what happens during a run. With none, every task succeeds.
type Options struct {
	// Fail and Unreachable list where tasks fail and where they find their host
	// unreachable. Naming an unknown host or task is an error.
	Fail, Unreachable []Fault
	// Limit is a pattern that narrows every play's hosts. In it, "@FILE" stands for
	// the hosts that a file lists.
	Limit string
	// Tags, SkipTags, StartAtTask, ForceHandlers and Check are the options of
	// ansible-playbook that go by those names.
	Tags, SkipTags       []string
	StartAtTask          string
	ForceHandlers, Check bool
	// Serial, such as "2", "25%" or "1,2,50%", replaces the serial of the plays that
	// have one or, if none has, of them all.
	Serial string
	// ShrinkingBatch reproduces a defect of Ansible before 2.4.2, which measured
	// max_fail_percentage against the hosts still running instead of the batch.
	ShrinkingBatch bool
}

func (o Options) hasFaults() bool { return len(o.Fail)+len(o.Unreachable) > 0 }

func (o Options) faultless() Options {
	o.Fail, o.Unreachable = nil, nil
	return o
}

// parseSerial reads [Options.Serial].
func parseSerial(text string) (playbook.Serial, error) {
	if text == "" {
		return nil, nil
	}
	var serial playbook.Serial
	for item := range strings.SplitSeq(text, ",") {
		size, err := playbook.ParseSize(item)
		if err != nil {
			return nil, err
		}
		if size.Number < 1 {
			return nil, fmt.Errorf("serial must be at least 1, not %s", size)
		}
		serial = append(serial, size)
	}
	return serial, nil
}

// parseLimit reads [Options.Limit], in which "@FILE" stands for the lines of a file.
func (r *run) parseLimit(text string) (inventory.Pattern, error) {
	var limit inventory.Pattern
	for _, term := range inventory.ParsePattern(text) {
		path, isFile := strings.CutPrefix(term, "@")
		if !isFile {
			limit = append(limit, term)
			continue
		}
		if r.layout.Tree == nil {
			return nil, errors.New("a limit can name a file only with a playbook")
		}
		lines, err := r.layout.Tree.Text(path)
		if err != nil {
			return nil, err
		}
		limit = append(limit, strings.Fields(lines)...)
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	selection, err := r.inventory.Select(limit, nil)
	if err != nil {
		return nil, fmt.Errorf("the limit: %w", err)
	}
	if len(selection.Hosts) == 0 {
		_, hint := r.inventory.Unknown(limit)
		return nil, fmt.Errorf("the limit %q matches no host%s", text, hint)
	}
	return limit, nil
}
