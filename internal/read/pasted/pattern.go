package pasted

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression that is compiled when it is first used. The
// readers of pasted text have a hundred, and most runs need none.
type Pattern func() *regexp.Regexp

// NewPattern returns the pattern for a valid expression.
func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Matches reports whether the pattern matches anywhere in text.
func (p Pattern) Matches(text string) bool { return p().MatchString(text) }

// Find returns the first match in text followed by its groups, or nil.
func (p Pattern) Find(text string) []string { return p().FindStringSubmatch(text) }

// FindAll returns every match, each as [Pattern.Find] would.
func (p Pattern) FindAll(text string) [][]string { return p().FindAllStringSubmatch(text, -1) }

// Replace replaces every match, expanding $1 and the like in the template.
func (p Pattern) Replace(text, template string) string { return p().ReplaceAllString(text, template) }
