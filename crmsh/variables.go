package crmsh

import "strings"

// variables are the shell's variables to which the text gives a fixed value. Any
// other "$" stays as it is, because crm syntax itself has $id and $role.
type variables struct {
	values map[string]string
	// expanded counts the bytes that they have stood for.
	expanded int
}

// nameLength returns the length of the variable's name that text starts with.
func nameLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}

// cut returns the value of the $NAME or ${NAME} that text starts with, and the
// length of that reference, which is zero if there is no such variable.
func (v *variables) cut(text string) (value string, length int) {
	name, braced := strings.CutPrefix(text[1:], "{")
	n := nameLength(name)
	value, set := v.values[name[:n]]
	switch {
	case !set, braced && !strings.HasPrefix(name[n:], "}"), v.expanded > maxText:
		return "", 0
	case braced:
		n += len("{}")
	}
	v.expanded += len(value)
	return value, len("$") + n
}

// expand returns a line of a here-document as the shell passes it on.
func (v *variables) expand(text string) string {
	var line strings.Builder
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `\$`) {
			i++
		} else if text[i] == '$' {
			if value, n := v.cut(text[i:]); n > 0 {
				line.WriteString(value)
				i += n - 1
				continue
			}
		}
		line.WriteByte(text[i])
	}
	return line.String()
}

// substitute reads the reference to a variable that text starts with, and returns
// its length. Anything else is a plain dollar sign.
func (l *lexer) substitute(text string, at position) int {
	value, n := l.variables.cut(text)
	if n == 0 {
		l.extend(at, '$')
		l.dynamic = true
		return 1
	}
	splits := l.quote == 0 && l.assigned() == ""
	for i := 0; i < len(value) && len(l.words) <= maxWords; i++ {
		if splits && startsBlank(value[i:]) {
			l.endWord()
		} else {
			l.extend(at, value[i])
		}
	}
	return n
}

// assigned returns the variable to which the current word gives a value, if any.
func (l *lexer) assigned() string {
	if n := len(l.words); !l.shell || n > 0 && !l.words[n-1].operator && !isOneOf(l.words[n-1].text, "export readonly then else do") {
		return ""
	}
	const longest = 64
	head := string(l.partial[:min(len(l.partial), longest)])
	if n := nameLength(head); strings.HasPrefix(head[n:], "=") {
		return head[:n]
	}
	return ""
}

// assign sets the variable that the finished word assigns, if any.
func (l *lexer) assign() {
	name := l.assigned()
	if name == "" {
		return
	}
	l.assignments++
	value := string(l.partial[len(name)+1:])
	if n := len(l.words); l.dynamic || strings.Contains(value, "`") || n > 0 && isOneOf(l.words[n-1].text, "then else do") {
		delete(l.variables.values, name)
		return
	}
	if l.variables.values == nil {
		l.variables.values = map[string]string{}
	}
	l.variables.values[name] = value
}

func (s *session) warnOfVariables(args []word) {
	for _, w := range args {
		before, name, _ := strings.Cut(w.text, "$")
		if name != "" && (name[0] == '{' || name[0] == '(' || nameLength(name) > 0 && (before != "" || name[0] <= 'Z')) {
			s.warn(w.at, "%s is taken literally: only variables that this text sets to a fixed value are expanded", quoted(w.text))
		}
	}
}
