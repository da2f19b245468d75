package lint

import (
	"fmt"
	"slices"
	"strings"
)

// Exception names findings that have been judged harmless.
type Exception struct {
	Rule Rule
	// Element is that of the findings. If it is empty, all of the rule's are meant.
	Element string
}

// ParseException reads "RULE" or "RULE:ELEMENT".
func ParseException(text string) (Exception, error) {
	name, element, hasElement := strings.Cut(text, ":")
	rule, err := ParseRule(name)
	if err != nil {
		return Exception{}, err
	}
	if hasElement && element == "" {
		return Exception{}, fmt.Errorf("%q names no element: the forms are RULE and RULE:ELEMENT", text)
	}
	return Exception{rule, element}, nil
}

// String returns what [ParseException] reads.
func (e Exception) String() string {
	if e.Element == "" {
		return string(e.Rule)
	}
	return string(e.Rule) + ":" + e.Element
}

func (e Exception) matches(f Finding) bool {
	return e.Rule == f.Rule && (e.Element == "" || e.Element == f.Element)
}

// Except returns the findings that none of the exceptions names, and the
// exceptions that name none of the findings.
func Except(findings []Finding, exceptions []Exception) (kept []Finding, unused []Exception) {
	kept = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		return slices.ContainsFunc(exceptions, func(e Exception) bool { return e.matches(f) })
	})
	return kept, filter(exceptions, func(e Exception) bool { return !slices.ContainsFunc(findings, e.matches) })
}
