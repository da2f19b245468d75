package jinja

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	// endToken closes a tag, or is the end of the text.
	endToken tokenKind = iota
	nameToken
	literalToken
	symbolToken
)

type token struct {
	kind  tokenKind
	text  string
	value Value // of a literal
}

// lexer cuts the inside of one tag into tokens.
type lexer struct {
	rest string
	// closer is "}}" or "%}", or empty for a bare expression.
	closer string
	// open counts the brackets that are not closed: within them, "}}" ends no tag.
	open int
	// afterDot makes "list.0.1" two indexes and not a fraction.
	afterDot bool
}

// lex returns the tokens up to the end of the tag, the last of which is that end.
func (l *lexer) lex() ([]token, bool) {
	var tokens []token
	for {
		t, ok := l.next()
		if !ok {
			return nil, false
		}
		tokens = append(tokens, t)
		if t.kind == endToken {
			return tokens, true
		}
		l.afterDot = t.kind == symbolToken && t.text == "."
	}
}

func (l *lexer) take(kind tokenKind, length int) token {
	t := token{kind: kind, text: l.rest[:length]}
	l.rest = l.rest[length:]
	return t
}

func (l *lexer) next() (token, bool) {
	l.rest = strings.TrimLeftFunc(l.rest, unicode.IsSpace)
	if l.rest == "" {
		return token{}, l.closer == ""
	}
	if l.closer != "" && l.open <= 0 {
		for _, sign := range []string{"", "-", "+"} {
			if strings.HasPrefix(l.rest, sign+l.closer) {
				return l.take(endToken, len(sign+l.closer)), true
			}
		}
	}
	switch first, _ := utf8.DecodeRuneInString(l.rest); {
	case first == '"' || first == '\'':
		return l.quoted()
	case first >= '0' && first <= '9':
		return l.number()
	case isNameRune(first):
		return l.take(nameToken, len(l.rest)-len(strings.TrimLeftFunc(l.rest, isNameRune))), true
	}
	return l.symbol()
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (l *lexer) symbol() (token, bool) {
	for _, pair := range []string{"==", "!=", "<=", ">=", "//", "**"} {
		if strings.HasPrefix(l.rest, pair) {
			return l.take(symbolToken, len(pair)), true
		}
	}
	switch c := l.rest[0]; c {
	case '(', '[', '{':
		l.open++
	case ')', ']', '}':
		l.open--
	default:
		if !strings.ContainsRune("+-*/%~<>=|.,:", rune(c)) {
			return token{}, false
		}
	}
	return l.take(symbolToken, 1), true
}

func (l *lexer) number() (token, bool) {
	const digits = "0123456789_"
	rest := strings.TrimLeft(l.rest, digits)
	fraction := !l.afterDot && len(rest) > 1 && rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9'
	if fraction {
		rest = strings.TrimLeft(rest[1:], digits)
	}
	t := l.take(literalToken, len(l.rest)-len(rest))
	text := strings.ReplaceAll(t.text, "_", "")
	if fraction {
		value, err := strconv.ParseFloat(text, 64)
		t.value = Float(value)
		return t, err == nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	t.value = Int(value)
	return t, err == nil
}

var escapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\r`, "\r")

// quoted reads a string. Between {{ and }}, Ansible keeps backslashes as they are,
// since YAML has had its turn at them.
func (l *lexer) quoted() (token, bool) {
	for i := 1; i < len(l.rest); i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case l.rest[0]:
			t := l.take(literalToken, i+1)
			text := t.text[1:i]
			if l.closer != "}}" {
				text = escapes.Replace(text)
			}
			t.value = Str(text)
			return t, true
		}
	}
	return token{}, false
}
