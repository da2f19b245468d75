package jinja

import (
	"regexp"
	"strconv"
	"strings"
)

// patternCache holds compiled regular expressions, and nil for those that Go cannot
// compile, such as one that looks ahead.
type patternCache map[string]*regexp.Regexp

// maxPatterns keeps the cache small, whatever a loop makes up.
const maxPatterns = 1000

// compile returns the regular expression of a call's first argument, after an
// anchor, or nil.
func (c call) compile(anchor string) *regexp.Regexp {
	source := anchor + "(?:" + strings.ReplaceAll(c.text(0, "pattern", ""), `\Z`, `\z`) + ")"
	if c.flag(-1, "ignorecase") {
		source = "(?i)" + source
	}
	if c.flag(-1, "multiline") {
		source = "(?m)" + source
	}
	compiled, ok := c.patterns[source]
	if !ok {
		if c.patterns == nil || len(c.patterns) == maxPatterns {
			c.patterns = patternCache{}
		}
		c.spend(len(source))
		compiled, _ = regexp.Compile(source)
		c.patterns[source] = compiled
	}
	return compiled
}

func matching(anchor string) plugin {
	return onText(func(c call, text string) Value {
		expression := c.compile(anchor)
		if expression == nil {
			return c.unfit()
		}
		return Bool(expression.MatchString(text))
	})
}

// backreference is Python's \1 or \g<name>.
var backreference = regexp.MustCompile(`\\(?:(\d+)|g<(\w+)>)`)

func regexReplace(c call, text string) Value {
	expression := c.compile("")
	replacement := strings.ReplaceAll(c.text(1, "replacement", ""), "$", "$$")
	if expression == nil || (len(text)+1)*len(replacement) > 16*MaxText || c.named.Raw("count") != nil {
		return c.unfit()
	}
	return Str(expression.ReplaceAllString(text, goReplacement(replacement)))
}

// goReplacement turns Python's replacement into Go's.
func goReplacement(replacement string) string {
	parts := strings.Split(replacement, `\\`)
	for i, part := range parts {
		parts[i] = escapes.Replace(backreference.ReplaceAllString(part, "$${$1$2}"))
	}
	return strings.Join(parts, `\`)
}

func regexSearch(c call, text string) Value {
	expression := c.compile("")
	if expression == nil || len(c.args) == 0 {
		return c.unfit()
	}
	match := expression.FindStringSubmatch(text)
	switch {
	case match == nil:
		return None{}
	case len(c.args) == 1:
		return Str(match[0])
	}
	var groups List
	for _, arg := range c.args[1:] {
		name := backreference.ReplaceAllString(Draft(arg), "$1$2")
		index, err := strconv.Atoi(name)
		if err != nil {
			index = expression.SubexpIndex(name)
		}
		if index < 0 || index >= len(match) {
			return c.unfit()
		}
		groups = append(groups, Str(match[index]))
	}
	return groups
}

func regexFindAll(c call, text string) Value {
	expression := c.compile("")
	if expression == nil {
		return c.unfit()
	}
	found := List{}
	for _, match := range expression.FindAllStringSubmatch(text, MaxItems+1) {
		if len(match) > 2 {
			found = append(found, Strings(match[1:]))
		} else {
			found = append(found, Str(match[len(match)-1]))
		}
	}
	c.spend(len(found))
	return found
}
