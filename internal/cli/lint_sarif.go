package cli

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/pacesim/pacesim/internal/base/release"
	"github.com/pacesim/pacesim/internal/text/jsondoc"
	"github.com/pacesim/pacesim/lint"
)

// writeSARIF writes findings as one run, which has failed if some files could not
// be checked: a review tool must not take their silence for health.
func writeSARIF(w io.Writer, findings []lint.Finding, unread []string) error {
	run := sarif.NewRun()
	run.Tool = sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("pacesim").WithVersion(release.Version()))
	var rules []lint.Rule
	for _, f := range findings {
		if !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
			run.AddRule(string(f.Rule)).WithDescription(f.Rule.Summary())
		}
		run.Results = append(run.Results, sarifResult(f).WithRuleIndex(slices.Index(rules, f.Rule)))
	}

	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(unread) == 0)
	for _, file := range unread {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel("error").WithMessage(sarifText(file + " could not be checked.")))
	}
	run.AddInvocation(invocation)
	return jsondoc.Write(w, sarif.NewReport().AddRun(run))
}

func sarifResult(f lint.Finding) *sarif.Result {
	// Review tools drop a result without a line, so one about a whole file gets the first.
	place := sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation(fileURI(f.File))).
		WithRegion(sarif.NewRegion().WithStartLine(max(f.Line, 1)))
	location := sarif.NewLocationWithPhysicalLocation(place)
	if f.Element != "" {
		location.AddLogicalLocation(sarif.NewLogicalLocation().WithName(f.Element))
	}
	// SARIF has the same three names for its levels.
	return sarif.NewRuleResult(string(f.Rule)).
		WithLevel(string(f.Severity)).
		WithMessage(sarifText(fmt.Sprintf("%s. Fix: %s.", f.Message, f.Fix))).
		AddLocation(location)
}

// sarifText keeps users' text from being read as a link or a placeholder.
func sarifText(text string) *sarif.Message {
	return sarif.NewTextMessage(strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(text))
}

// fileURI makes a path relative where it can, since review tools look files up
// from the root of the repository, which is where they run a linter.
func fileURI(path string) string {
	if directory, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(directory, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		// A path on Windows starts with its drive.
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(uri.Path, "/")}
	}
	return uri.String()
}
