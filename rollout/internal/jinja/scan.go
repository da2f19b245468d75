package jinja

import (
	"strings"
	"unicode"
)

// scanner cuts a template into text and tags.
type scanner struct {
	rest string
	// keyword is the one that ended the last list of statements, such as "endif",
	// and tag what follows it.
	keyword string
	tag     *parser
	depth   int
	failed  bool
}

// statements reads up to the end, or to a tag that only an outer one can take.
func (s *scanner) statements() statements {
	var list statements
	s.keyword = ""
	s.depth++
	s.failed = s.failed || s.depth > MaxDepth
	for s.rest != "" && s.keyword == "" && !s.failed {
		text, opener := s.upToTag()
		if text != "" {
			list = append(list, verbatim(text))
		}
		switch opener {
		case "{{":
			p := s.open("}}")
			list = append(list, emit{p.tuple(p.expression)})
			s.close(p)
		case "{%":
			list = append(list, s.statement(s.open("%}")))
		case "{#":
			_, rest, closed := strings.Cut(s.rest, "#}")
			s.rest, s.failed = strings.TrimPrefix(rest, "\n"), !closed
		}
	}
	s.depth--
	return list
}

// upToTag passes over the text before the next tag, and the tag's opener.
func (s *scanner) upToTag() (text, opener string) {
	for i := 0; i+1 < len(s.rest); i++ {
		if s.rest[i] != '{' || !strings.ContainsRune("{%#", rune(s.rest[i+1])) {
			continue
		}
		text, opener, s.rest = s.rest[:i], s.rest[i:i+2], s.rest[i+2:]
		if rest, trims := strings.CutPrefix(s.rest, "-"); trims {
			text, s.rest = strings.TrimRightFunc(text, unicode.IsSpace), rest
		}
		s.rest = strings.TrimPrefix(s.rest, "+")
		return text, opener
	}
	text, s.rest = s.rest, ""
	return text, ""
}

// open passes over a tag, and the blanks that it swallows.
func (s *scanner) open(closer string) *parser {
	l := lexer{rest: s.rest, closer: closer}
	p := newParser(&l)
	s.rest = l.rest
	switch {
	case p.failed:
		s.failed = true
	case p.tokens[len(p.tokens)-1].text[0] == '-':
		s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	case closer == "%}":
		s.rest = strings.TrimPrefix(s.rest, "\n")
	}
	return p
}

func (s *scanner) close(p *parser) { s.failed = s.failed || p.failed || !p.atEnd() }

// end takes the tag that must have ended a list of statements.
func (s *scanner) end(keyword string) {
	s.failed = s.failed || s.keyword != keyword
	s.keyword = ""
}

func (s *scanner) statement(p *parser) statement {
	keyword := p.name()
	switch keyword {
	case "if":
		return s.branch(p)
	case "for":
		return s.loop(p)
	case "set":
		return s.assignment(p)
	case "do":
		x := p.expression()
		s.close(p)
		return assignment{value: x}
	case "raw":
		text, rest, closed := strings.Cut(s.rest, "{% endraw %}")
		s.rest, s.failed = rest, s.failed || !closed
		return verbatim(text)
	default:
		s.keyword, s.tag = keyword, p
		s.failed = s.failed || p.failed
		return statements{}
	}
}

func (s *scanner) branch(p *parser) statement {
	var b branch
	for more := true; more; more = s.keyword == "elif" && !s.failed {
		condition := p.expression()
		s.close(p)
		b = append(b, arm{condition, s.statements()})
		p = s.tag
	}
	if s.keyword == "else" {
		b = append(b, arm{literal{Bool(true)}, s.statements()})
	}
	s.end("endif")
	return b
}

func (s *scanner) loop(p *parser) statement {
	l := loop{names: p.names(), filter: literal{Bool(true)}}
	p.expect("in")
	l.over = p.tuple(p.or)
	if p.at("if") {
		p.next()
		l.filter = p.expression()
	}
	s.close(p)
	l.body = s.statements()
	if s.keyword == "else" {
		l.otherwise = s.statements()
	}
	s.end("endfor")
	return l
}

func (s *scanner) assignment(p *parser) statement {
	a := assignment{names: p.names()}
	if p.at(".") {
		p.next()
		a.attribute = p.name()
	}
	if p.atEnd() {
		s.close(p)
		a.value = capture(s.statements())
		s.end("endset")
		return a
	}
	p.expect("=")
	a.value = p.tuple(p.expression)
	s.close(p)
	return a
}

func (p *parser) names() []string {
	bracketed := p.accept("(")
	names := []string{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	if bracketed {
		p.expect(")")
	}
	return names
}
