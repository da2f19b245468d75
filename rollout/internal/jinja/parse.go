package jinja

import "slices"

// parser reads the tokens of one tag. After a mistake it sees only the end, so
// that its rules need not check for one.
type parser struct {
	tokens []token
	depth  int
	failed bool
}

// maxTokens bounds a tag, and with it the depth of a chain such as "a + b + c".
const maxTokens = 10_000

func newParser(l *lexer) *parser {
	tokens, ok := l.lex()
	return &parser{tokens: tokens, failed: !ok || len(tokens) > maxTokens}
}

func (p *parser) peek(ahead int) token {
	if p.failed || ahead >= len(p.tokens) {
		return token{}
	}
	return p.tokens[ahead]
}

// at reports whether the next token is one of these words or symbols.
func (p *parser) at(texts ...string) bool {
	t := p.peek(0)
	return (t.kind == nameToken || t.kind == symbolToken) && slices.Contains(texts, t.text)
}

func (p *parser) atEnd() bool { return p.peek(0).kind == endToken }

func (p *parser) next() token {
	t := p.peek(0)
	if t.kind == endToken {
		p.failed = true
	} else {
		p.tokens = p.tokens[1:]
	}
	return t
}

// accept passes over a word or symbol, if it comes next.
func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	found := p.accept(text)
	p.failed = p.failed || !found
}

func (p *parser) name() string {
	t := p.next()
	p.failed = p.failed || t.kind != nameToken
	return t.text
}

// nested guards a rule that can lead back to itself.
func (p *parser) nested(rule func() expression) expression {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > MaxDepth {
		p.failed = true
		return literal{None{}}
	}
	return rule()
}

// tuple reads an expression, or several with commas between them.
func (p *parser) tuple(item func() expression) expression {
	first := item()
	if !p.at(",") {
		return first
	}
	items := listOf{first}
	for p.accept(",") && !p.at(")") && !p.atEnd() {
		items = append(items, item())
	}
	return items
}

func (p *parser) expression() expression {
	return p.nested(func() expression {
		x := p.or()
		for p.accept("if") {
			c := choice{then: x, condition: p.or(), otherwise: literal{Str("")}}
			if p.at("else") {
				p.next()
				c.otherwise = p.expression()
			}
			x = c
		}
		return x
	})
}

func (p *parser) or() expression {
	x := p.and()
	for p.accept("or") {
		x = logical{left: x, right: p.and(), decidedBy: true}
	}
	return x
}

func (p *parser) and() expression {
	x := p.not()
	for p.accept("and") {
		x = logical{left: x, right: p.not(), decidedBy: false}
	}
	return x
}

func (p *parser) not() expression {
	if p.at("not") {
		p.next()
		return negation{p.nested(p.not)}
	}
	return p.comparison()
}

// comparison reads "a < b < c" as "a < b and b < c".
func (p *parser) comparison() expression {
	left := p.binary(0)
	var whole expression
	for p.at("==", "!=", "<", "<=", ">", ">=", "in") || p.at("not") && p.peek(1).text == "in" {
		negated := p.accept("not")
		b := binary{operator: operator(p.next().text), left: left, right: p.binary(0)}
		var link expression = b
		if negated {
			link = negation{b}
		}
		if whole != nil {
			link = logical{left: whole, right: link}
		}
		whole, left = link, b.right
	}
	if whole == nil {
		return left
	}
	return whole
}

// precedence lists the arithmetic operators, from the loosest.
var precedence = [][]string{{"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}}

func (p *parser) binary(level int) expression {
	if level == len(precedence) {
		return p.filtered(p.signed())
	}
	x := p.binary(level + 1)
	for p.at(precedence[level]...) {
		x = binary{operator: operator(p.next().text), left: x, right: p.binary(level + 1)}
	}
	return x
}

func (p *parser) signed() expression {
	if p.at("-", "+") {
		return binary{operator: operator(p.next().text), left: literal{Int(0)}, right: p.nested(p.signed)}
	}
	return p.postfix(p.primary())
}

func (p *parser) primary() expression {
	t := p.next()
	switch {
	case t.kind == literalToken:
		return literal{p.adjoining(t.value)}
	case t.kind == nameToken:
		return word(t.text)
	case t.text == "(" && p.at(")"):
		p.next()
		return listOf{}
	case t.text == "(":
		x := p.tuple(p.expression)
		p.expect(")")
		return x
	case t.text == "[":
		items := listOf{}
		p.series("]", func() { items = append(items, p.expression()) })
		return items
	case t.text == "{":
		var entries dictOfPairs
		p.series("}", func() {
			key := p.expression()
			p.expect(":")
			entries = append(entries, [2]expression{key, p.expression()})
		})
		return entries
	}
	p.failed = true
	return literal{None{}}
}

// adjoining joins strings that follow each other.
func (p *parser) adjoining(value Value) Value {
	for {
		first, isText := value.(Str)
		second, textFollows := p.peek(0).value.(Str)
		if !isText || !textFollows {
			return value
		}
		p.next()
		value = first + second
	}
}

func word(text string) expression {
	switch text {
	case "true", "True":
		return literal{Bool(true)}
	case "false", "False":
		return literal{Bool(false)}
	case "none", "None":
		return literal{None{}}
	}
	return variable(text)
}

// series reads items with commas between them, up to a closing bracket.
func (p *parser) series(closer string, item func()) {
	for !p.at(closer) && !p.failed {
		item()
		if !p.at(closer) {
			p.expect(",")
		}
	}
	p.expect(closer)
}

func (p *parser) postfix(x expression) expression {
	for p.at(".", "[", "(") {
		opener := p.next()
		switch opener.text {
		case ".":
			t := p.next()
			if t.kind == nameToken {
				t.value = Str(t.text)
			}
			p.failed = p.failed || t.value == nil
			x = subscript{of: x, key: literal{t.value}}
		case "[":
			x = p.subscript(x)
		default:
			x = p.call(x)
		}
	}
	return x
}

func (p *parser) subscript(of expression) expression {
	var bounds []expression
	for more := true; more; more = p.accept(":") {
		var bound expression = literal{None{}}
		if !p.at(":", "]") {
			bound = p.expression()
		}
		bounds = append(bounds, bound)
	}
	p.expect("]")
	if len(bounds) == 1 {
		return subscript{of: of, key: bounds[0]}
	}
	return slice{of: of, bounds: bounds}
}

func (p *parser) call(callee expression) expression {
	args := p.arguments()
	switch callee := callee.(type) {
	case variable:
		return functionCall{name: string(callee), args: args}
	case subscript:
		if key, ok := callee.key.(literal); ok && key.value != nil {
			return methodCall{of: callee.of, name: Draft(key.value), args: args}
		}
	}
	return literal{unfit("a call")}
}

// arguments reads what follows an opening parenthesis.
func (p *parser) arguments() argumentList {
	var args argumentList
	p.series(")", func() {
		var a argument
		if following := p.peek(1); following.kind == symbolToken && following.text == "=" {
			a.name = p.name()
			p.next()
		} else {
			a.spread = p.accept("*") || p.accept("**")
		}
		a.value = p.expression()
		args = append(args, a)
	})
	return args
}

// filtered reads the filters and tests that follow a value.
func (p *parser) filtered(x expression) expression {
	for p.at("|", "is") {
		sign := p.next()
		if sign.text == "is" {
			x = p.test(x)
			continue
		}
		f := filterCall{of: x, name: p.pluginName()}
		if p.at("(") {
			p.next()
			f.args = p.arguments()
		}
		x = f
	}
	return x
}

func (p *parser) test(of expression) expression {
	negated := p.accept("not")
	t := testCall{of: of, name: p.pluginName()}
	switch following := p.peek(0); {
	case p.at("("):
		p.next()
		t.args = p.arguments()
	case p.at("and", "or", "else", "if", "is", "in", "not"):
	case following.kind == nameToken || following.kind == literalToken || p.at("[", "{"):
		t.args = argumentList{{value: p.postfix(p.primary())}}
	}
	if negated {
		return negation{t}
	}
	return t
}

// pluginName reads the name of a filter or test, which may have a collection's.
func (p *parser) pluginName() string {
	name := p.name()
	for p.accept(".") {
		name += "." + p.name()
	}
	return Builtin(name)
}
