package jinja

import "testing"

func TestFiltersBeyondTheCommonOnes(t *testing.T) {
	checkOutcomes(t, condition, map[string]string{
		"dict(hosts | zip([1, 2]), c=3)": "{'a': 1, 'b': 2, 'c': 3}",
		"{'b': 1, 'A': 2} | dictsort":    "[['A', 2], ['b', 1]]",
		"{'b': 1} | items | list":        "[['b', 1]]",
		"{'a': 1} == {'a': 1.0}":         "True",
		"db == db":                       "?",
		"services | items2dict(key_name='name', value_name='up')":                             "{'x': True, 'y': False}",
		"{'d': {'l': [1]}} | combine({'d': {'l': [2]}}, recursive=true, list_merge='append')": "{'d': {'l': [1, 2]}}",
		"services | sort(attribute='name', reverse=true) | map(attribute='name') | join":      "'yx'",
		"['port'] | map('extract', db) | sum(start=1)":                                        "5433",
		"(hosts | reverse | first) ~ (word | reverse)":                                        "'colleH'",
		"[1, 2] | product('a') | list":                                                        "[[1, 'a'], [2, 'a']]",
		"[{'l': [1, 2]}, {}] | subelements('l', skip_missing=true) | map('last') | list":      "[1, 2]",
		"query('together', [1], [2, 3])":                                                      "[[1, 2], [None, 3]]",
		"query('indexed_items', hosts) | last":                                                "[2, 'c']",
		"lookup('vars', 'absent', default=n)":                                                 "3",
		"'aGk=' | b64decode | capitalize | replace('i', 'o')":                                 "'Ho'",
		"'{}-{x}'.format(n, x=word)":                                                          "'3-Hello'",
		"word.startswith(('x', 'He'))":                                                        "True",
		"'a1b22' | regex_findall('[0-9]+')":                                                   "['1', '22']",
		"(n / 2) | round(0, 'floor') | int":                                                   "1",
		"(n is odd) | ternary('a', 'b')":                                                      "'a'",
		"(n | string) == '3' and n >= 3":                                                      "True",
		"fact | ternary('a', 'a')":                                                            "'a'",
		"'z' in fact | ternary(hosts, [])":                                                    "False",
		"hosts is superset(['a']) and hosts is iterable":                                      "True",
		"{'x': 1}[fact] is defined":                                                           "?",
		"{'x': 1}[fact] | default(1)":                                                         "?",
	})
}

func TestAnUnknownKeepsItsChoices(t *testing.T) {
	scope := newScope(t, definitions)
	for source, want := range map[string]string{
		"{% if fact %}a{% else %}b{% endif %}.yml":                "['a.yml', 'b.yml']",
		"{{ {'x': 'A', 'y': 'B'}[fact] | default('C') | lower }}": "['a', 'b', 'c']",
		"{{ {'x': db, 'y': {} }[fact].name }}":                    "['hello']",
		"{{ 'a' if fact else 'b' }}{{ fact | bool }}":             "['aTrue', 'bTrue', 'aFalse', 'bFalse']",
	} {
		var e Evaluator
		value, _ := e.Resolve(NewText(source), scope)
		if got := outcomeOf(Alternatives(value), scope); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}
