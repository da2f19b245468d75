package scenario

import (
	"encoding/xml"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/text/term"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes results in the XML that CI servers show as test reports, with
// a test case for each scenario.
func WriteJUnit(w io.Writer, results []*Result) error {
	if slices.Contains(results, nil) {
		return errors.New("a result is nil")
	}
	suite := junitSuite{junitCounts: junitCounts{Name: "pacesim", Tests: len(results)}}
	for _, r := range results {
		file := filepath.ToSlash(r.File)
		// Servers take the dots of a class for levels of packages.
		class := strings.TrimLeft(strings.ReplaceAll(strings.TrimSuffix(file, filepath.Ext(file)), "/", "."), ".")
		c := junitCase{Name: r.title(), Class: class, File: file}
		for _, assumption := range r.Assumptions {
			c.Output += "assuming that " + term.Safe(assumption) + "\n"
		}
		switch r.Status {
		case Failed:
			suite.Failures++
			c.Failure = &junitProblem{r.firstFailure(), r.Problems()}
		case Broken:
			suite.Errors++
			c.Error = &junitProblem{r.Error, r.Problems()}
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(junitReport{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func (r *Result) firstFailure() string {
	for _, step := range r.Steps {
		for _, check := range step.Checks {
			if !check.Met {
				return "expected: " + check.Expected + "; found: " + check.Found
			}
		}
	}
	return "the plan has changed"
}
