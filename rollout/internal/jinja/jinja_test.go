package jinja

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
)

// variables is a scope that knows no lookups.
type variables struct{ *Dict }

func (v variables) Lookup(name string) Value      { return v.Raw(name) }
func (variables) Query(string, List, *Dict) Value { return nil }

const definitions = `
n: 3
word: Hello
off_text: "false"
nothing:
empty: []
hosts: [a, b, c]
db: {port: 5432, name: "{{ word | lower }}", os: "{{ fact }}"}
services: [{name: x, up: yes}, {name: y, up: no}]
layer1: "{{ layer2 }}"
layer2: "{{ hosts }}"
circle: "{{ circle }}"
mixed: [a, "{{ fact }}"]
db_password: hunter2
literal: !unsafe "{{ n }}"
sealed: !vault "$ANSIBLE_VAULT;1.1"
`

func newScope(tb testing.TB, text string) variables {
	tb.Helper()
	document, err := yamldoc.Parse("vars.yml", text)
	if err != nil {
		tb.Fatal(err)
	}
	scope := variables{DictFromYAML(document.Fields())}
	scope.Set(Str("fact"), NewUnknown("fact", "is a fact"))
	return scope
}

// outcomeOf writes a value as Python would, or "?" or "undefined".
func outcomeOf(raw Value, scope Scope) string {
	var e Evaluator
	value, _ := e.Resolve(raw, scope)
	shown, _ := e.evaluate(func() Value { return e.quote(value) })
	switch shown.(type) {
	case *Unknown:
		return "?"
	case Undefined:
		return "undefined"
	}
	return Draft(shown)
}

func condition(source string) Value { return NewExpression(source) }

func checkOutcomes(t *testing.T, read func(source string) Value, outcomes map[string]string) {
	t.Helper()
	scope := newScope(t, definitions)
	for source, want := range outcomes {
		if got := outcomeOf(read(source), scope); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestExpressions(t *testing.T) {
	checkOutcomes(t, condition, map[string]string{
		"1 + 2 * 3 - 7 // 2":                       "4",
		"n / 2":                                    "1.5",
		"1 < n <= 3 and n != 2":                    "True",
		"'a' in hosts and 'z' not in hosts":        "True",
		"hosts | symmetric_difference(['c', 'd'])": "['a', 'b', 'd']",
		"'a.b.c'.rsplit('.', 1)":                   "['a.b', 'c']",
		"word ~ n":                                 "'Hello3'",
		"hosts.0 ~ hosts[-1] ~ hosts[1:][0]":       "'acb'",
		"db['name']":                               "'hello'",
		"layer1 | length":                          "3",
		"literal":                                  "'{{ n }}'",
		"1 if n == 2 else 5":                       "5",
		"absent":                                   "undefined",
		"absent.deep.er is defined":                "False",
		"absent | default(other) | d(n)":           "3",
		"empty | default(1)":                       "[]",
		"empty | default(1, true)":                 "1",
		"nothing | default(1) is none":             "True",
		"['TRUE', 'yes', 'On', 1, 'y'] | map('bool') | list": "[True, True, True, True, False]",
		"off_text | bool":                       "False",
		"not off_text":                          "False",
		"'12' | int + '1.9' | int + 'x' | int":  "13",
		"hosts | union(['d', 'a'])":             "['a', 'b', 'c', 'd']",
		"['c', 'a', 'c'] | intersect(hosts)":    "['c', 'a']",
		"hosts | difference(['b']) | join('-')": "'a-c'",
		"services | selectattr('up') | length":  "1",
		"services | selectattr('name', 'eq', 'y') | map(attribute='name') | first": "'y'",
		"hosts | select('match', '[ab]') | list | count":                           "2",
		"{'k': 1} | dict2items": "[{'key': 'k', 'value': 1}]",
		"{'a': {'x': 1}} | combine({'a': {'y': 2}}, recursive=true)": "{'a': {'x': 1, 'y': 2}}",
		`('{"a": [1]}' | from_json).a`:                               "[1]",
		"' a b ' | trim | quote":                                     `'\'a b\''`,
		"db.get('user', 'root') ~ db.get('port')":                    "'root5432'",
		"db.keys() | list":                                           "['port', 'name', 'os']",
		"word.find('l') ~ 'a.b'.split('.')[1]":                       "'2b'",
		"'1.10' is version('1.9', '>')":                              "True",
		"word is search('ll') and word is not match('ll')":           "True",
		`word | regex_replace('(l+)', '<\\1>')`:                      "'He<ll>o'",
		"{'changed': true} | changed":                                "True",
		"{'failed': false} is succeeded":                             "True",
		"'%s-%02d' % (word, n)":                                      "'Hello-03'",
		"range(1, 7, 2) | list":                                      "[1, 3, 5]",
		"lookup('vars', 'wo' + 'rd')":                                "'Hello'",
		"{{ n }} == 3":                                               "True",

		// An unknown spoils only what depends on it.
		"fact == 1":               "?",
		"fact | default(1)":       "?",
		"fact is defined":         "?",
		"false and fact":          "False",
		"fact and false":          "False",
		"fact or true":            "True",
		"true and fact":           "?",
		"db.port":                 "5432",
		"db.os":                   "?",
		"mixed | length":          "2",
		"'a' in mixed":            "True",
		"'b' in mixed":            "?",
		"2 if fact else 2":        "2",
		"sealed is defined":       "True",
		"sealed":                  "?",
		"n | their_filter":        "?",
		"lookup('pipe', 'date')":  "?",
		"1 +":                     "?",
		"1 / 0":                   "?",
		"circle":                  "?",
		"range(10 ** 12) | list":  "?",
		"'x' * 10 ** 9":           "?",
		strings.Repeat("(", 5000): "?",
	})
}

func TestTemplates(t *testing.T) {
	checkOutcomes(t, NewText, map[string]string{
		"{{ n }}":            "3",
		"{{ n }}{{ n }}":     "'33'",
		"{{ n |\n string }}": "'3'",
		"g_{{ n == 3 }}":     "'g_True'",
		"a{# no #} {{- n }}": "'a3'",
		"x{{ absent }}":      "undefined",
		"x{{ fact }}":        "?",
		"{% set t %}a{{ n }}{% endset %}{{ t == 'a3' }}":                                               "True",
		`{{ 'a' | regex_replace('(a)', '\1\\1') }}`:                                                    `'a\\1'`,
		"{{ query('sequence', start=2, end=3) }}":                                                      "['2', '3']",
		"{% set s = namespace(n=0) %}{% for h in hosts %}{% set s.n = s.n + 1 %}{% endfor %}{{ s.n }}": "3",
		"{% if fact %}{% set x = 1 %}{% endif %}{{ x is defined }}":                                    "?",
		"{{ n": "?",
		"{% if n > 5 %}a{% elif n > 2 %}b{% else %}c{% endif %}":                       "'b'",
		"{% for h in hosts if h != 'b' %}{{ h }}{{ loop.index }}{% endfor %}":          "'a1c2'",
		"{% set l = [] %}{% for h in hosts %}{{ l.append(h) }}{% endfor %}{{ l[1:] }}": "['b', 'c']",
		"{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}": "?",
	})
}

func TestLayersOfVariablesDoNotMultiplyTheWork(t *testing.T) {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "v%d: '{{ v%d + v%[2]d }}'\n", i, i+1)
	}
	text.WriteString("v40: 1\n")
	if got, want := outcomeOf(NewExpression("v0"), newScope(t, text.String())), fmt.Sprint(1<<40); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnUnknownTextKeepsItsShape(t *testing.T) {
	var e Evaluator
	value, _ := e.Resolve(NewText("os_{{ fact }}_{{ n }}"), newScope(t, definitions))
	if matches := Matcher(value); !matches("os_RedHat_3") || matches("os_RedHat_4") {
		t.Errorf("%+v matches wrongly", value)
	}
}

func TestSecretsAreTraced(t *testing.T) {
	e := Evaluator{IsSecret: func(name string) bool { return strings.HasSuffix(name, "password") }}
	scope := newScope(t, definitions+"url: 'x:{{ db_password | upper }}'")
	for source, want := range map[string]bool{"url": true, "word": false} {
		if _, basis := e.Resolve(NewExpression(source), scope); basis.Secret != want {
			t.Errorf("%s: secret is %t", source, basis.Secret)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("{{ services | selectattr('name', 'in', hosts) | map(attribute='up') | sort | first | default(db.os) }}")
	f.Add("{% set l = [] %}{% for k, v in db.items() %}{{ l.append(k ~ v) }}{% endfor %}{{ l[::-1] | batch(2) | zip(mixed) }}")
	f.Add("{{ ({'x': db, 'y': hosts}[fact].name | default('a' if fact else n) | trim) ~ (fact | bool) }}{% set t %}{{ n }}{% endset %}")
	f.Add("{{ (word | regex_search('(l)', '\\1')) + lookup('sequence', 'start=1 end=3', wantlist=true) | flatten | unique }}")
	scope := newScope(f, definitions)
	f.Fuzz(func(t *testing.T, text string) {
		if first, second := outcomeOf(NewText(text), scope), outcomeOf(NewText(text), scope); first != second {
			t.Errorf("%q gave %s, then %s", text, first, second)
		}
	})
}
