package load

import (
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/secret"
)

// StatusOnlyError is the cause of the error for a text that shows a cluster's status,
// and not its configuration. It wraps [ErrUnknownFormat].
type StatusOnlyError struct {
	report  *status.Report
	usesPcs bool
}

func (e *StatusOnlyError) Error() string {
	var commands []string
	for _, command := range e.Needs() {
		commands = append(commands, strconv.Quote(command))
	}
	return ErrUnknownFormat.Error() + ": a status lacks the configuration; add the output of " + prose.Or(commands)
}

// Unwrap returns [ErrUnknownFormat].
func (*StatusOnlyError) Unwrap() error { return ErrUnknownFormat }

// Needs lists commands, any of which prints what is missing.
func (e *StatusOnlyError) Needs() []string {
	if e.report != nil && (e.usesPcs || e.report.Has(status.FromPcs)) {
		return []string{"pcs config", "cibadmin --query"}
	}
	return []string{"pcs config", "crm configure show", "cibadmin --query"}
}

// Shows tells in sentences, without their full stops, what the status shows of a
// resource or node. For the empty name, it tells all that is stopped, failed or
// otherwise amiss.
func (e *StatusOnlyError) Shows(name string) (sentences []string) {
	if e.report == nil {
		return nil
	}
	isShown := name == "" || slices.ContainsFunc(e.report.Nodes, func(n status.Node) bool { return n.Name == name })
	if name != "" {
		sentences = e.report.Whereabouts(name)
		isShown = isShown || len(sentences) > 0
	}
	for _, finding := range e.report.Findings() {
		isSubject := slices.Contains(finding.Subjects, name)
		if name == "" || isSubject || len(finding.Subjects) == 0 {
			sentences = append(sentences, secret.Text(finding.Text))
		}
		isShown = isShown || isSubject
	}
	switch {
	case !isShown:
		sentences = append(sentences, "Nothing by the name of "+name)
	case len(sentences) == 0:
		sentences = append(sentences, "Nothing that is stopped, failed or offline")
	}
	if !e.report.ShowsStopped() && !e.report.Has(status.FromPcs) && (name == "" || !isShown) {
		sentences = append(sentences, `It may leave out what is stopped, which "crm_mon -1r" lists`)
	}
	return sentences
}
