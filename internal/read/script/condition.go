package script

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// testWords decides the arguments of "test". Tests of files are undecided.
func testWords(args []Word) status {
	if slices.ContainsFunc(args, func(w Word) bool { return w.Unknown != "" }) {
		return undecided
	}
	texts := Texts(args)
	switch {
	case len(texts) < 2:
		return statusOf(len(texts) == 1 && texts[0] != "")
	case texts[0] == "!" && len(texts) <= 4:
		return testWords(args[1:]).negated()
	case len(texts) == 2 && pasted.IsOneOf(texts[0], "-n -z"):
		return statusOf((texts[1] == "") == (texts[0] == "-z"))
	case len(texts) != 3:
		return undecided
	case pasted.IsOneOf(texts[1], "= == !="):
		return statusOf((texts[0] == texts[2]) == (texts[1] != "!="))
	}
	a, errA := strconv.Atoi(texts[0])
	b, errB := strconv.Atoi(texts[2])
	if errA != nil || errB != nil || !pasted.IsOneOf(texts[1], "-eq -ne -lt -le -gt -ge") {
		return undecided
	}
	holding := [...]string{"-lt -le -ne", "-eq -le -ge", "-gt -ge -ne"}
	return statusOf(pasted.IsOneOf(texts[1], holding[cmp.Compare(a, b)+1]))
}

// test decides what is within "[[" and "]]".
func (sh *Shell) test(expr syntax.TestExpr) status {
	switch expr := expr.(type) {
	case *syntax.Word:
		return testWords([]Word{sh.literal(expr)})
	case *syntax.ParenTest:
		return sh.test(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return sh.test(expr.X).negated()
		}
		if operand, ok := expr.X.(*syntax.Word); ok {
			return testWords([]Word{{Text: expr.Op.String()}, sh.literal(operand)})
		}
	case *syntax.BinaryTest:
		return sh.compare(expr)
	}
	return undecided
}

func (sh *Shell) compare(expr *syntax.BinaryTest) status {
	if expr.Op == syntax.AndTest || expr.Op == syntax.OrTest {
		deciding := statusOf(expr.Op == syntax.OrTest)
		x, y := sh.test(expr.X), sh.test(expr.Y)
		if x == deciding || y == deciding {
			return deciding
		}
		return max(x, y) // which is undecided if either is
	}
	x, isWordX := expr.X.(*syntax.Word)
	y, isWordY := expr.Y.(*syntax.Word)
	switch {
	case !isWordX || !isWordY:
		return undecided
	case expr.Op == syntax.TsMatch || expr.Op == syntax.TsMatchShort:
		return sh.matches(sh.literal(x), y)
	case expr.Op == syntax.TsNoMatch:
		return sh.matches(sh.literal(x), y).negated()
	}
	return testWords([]Word{sh.literal(x), {Text: expr.Op.String()}, sh.literal(y)})
}

func (sh *Shell) matches(subject Word, pattern *syntax.Word) status {
	config := sh.prepare(pattern)
	if config == nil || subject.Unknown != "" {
		return undecided
	}
	text, err := expand.Pattern(config, pattern)
	if err != nil || isUnknown(text) {
		return undecided
	}
	// To the shell, a slash is nothing special here.
	plain := strings.NewReplacer("/", "\x00", "[!", "[^")
	matched, err := path.Match(plain.Replace(text), plain.Replace(subject.Text))
	if err != nil {
		return undecided
	}
	return statusOf(matched)
}

// calculate follows what is within "((" and "))".
func (sh *Shell) calculate(expr syntax.ArithmExpr) status {
	if expr == nil {
		return succeeded
	}
	if config := sh.prepare(expr); config != nil && (scope{Shell: sh}).isCalculable(expr) {
		if n, err := expand.Arithm(config, expr); err == nil {
			return statusOf(n != 0)
		}
	}
	for node := range syntax.Preorder(expr) {
		if w, ok := node.(*syntax.Word); ok && syntax.ValidName(w.Lit()) {
			sh.forget(w.Lit()) // which it may have set
		}
	}
	return undecided
}
