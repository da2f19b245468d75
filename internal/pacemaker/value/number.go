// Package value reads text the way Pacemaker does: integers, scores, durations,
// versions, dates and the order of names. Most of these readers ignore trailing
// text, which is why the standard parsers do not serve.
package value

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/model"
)

const space = " \t\n\v\f\r"

// IsTrue reports whether text is a valid boolean that is true.
func IsTrue(text string) bool { return text != "" && model.Bool(text).Or(false) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// digits returns the length of the run of digits that text starts with.
func digits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// leadingInt reads an integer and returns what follows it. One that does not
// fit is clamped, and reported as overflowing.
func leadingInt(text string) (n int64, rest string, overflow, ok bool) {
	text = strings.TrimLeft(text, space)
	sign := 0
	if text != "" && (text[0] == '+' || text[0] == '-') {
		sign = 1
	}
	end := sign + digits(text[sign:])
	if end == sign {
		return 0, text, false, false
	}
	n, err := strconv.ParseInt(text[:end], 10, 64)
	return n, text[end:], err != nil, true
}

// Int reads the decimal integer that text starts with.
func Int(text string) (int64, bool) {
	n, _, overflow, ok := leadingInt(text)
	if !ok || overflow {
		return 0, false
	}
	return n, true
}

// Count reads a setting such as clone-max, for which anything invalid or
// negative is zero.
func Count(text string) int {
	n, _ := Int(text)
	return int(min(max(n, 0), math.MaxInt32))
}

// Colors are the scores that the words red, yellow and green stand for.
type Colors struct{ Red, Yellow, Green model.Score }

// Score reads a score, which may be a color.
func (c Colors) Score(text string) (model.Score, bool) {
	if n, _, _, ok := leadingInt(text); ok {
		return model.Score(min(max(n, int64(-model.Infinity)), int64(model.Infinity))), true
	}
	switch {
	case text == "INFINITY", text == "+INFINITY":
		return model.Infinity, true
	case text == "-INFINITY":
		return -model.Infinity, true
	case strings.EqualFold(text, "red"):
		return c.Red, true
	case strings.EqualFold(text, "yellow"):
		return c.Yellow, true
	case strings.EqualFold(text, "green"):
		return c.Green, true
	}
	return 0, false
}

// Score reads a score where node health plays no part, so every color is zero.
func Score(text string) (model.Score, bool) { return Colors{}.Score(text) }

// Number reads the floating-point number that text starts with. Like Pacemaker,
// it takes a zero written with a sign or a space for an underflow.
func Number(text string) (float64, bool) {
	trimmed := strings.TrimLeft(text, space)
	for end := min(len(trimmed), 400); end > 0; end-- {
		literal := trimmed[:end]
		if strings.Contains(literal, "_") {
			continue
		}
		if strings.ContainsAny(literal, "xX") && !strings.ContainsAny(literal, "pP") {
			literal += "p0" // Go requires the exponent that C leaves optional
		}
		n, err := strconv.ParseFloat(literal, 64)
		if err != nil && !math.IsInf(n, 0) {
			continue
		}
		written := text[:len(text)-len(trimmed)+end]
		return n, err == nil && (n != 0 || strings.Trim(written, "0.eE") == "")
	}
	return 0, false
}

// Range reads "N", "N-M", "N-" or "-M". A missing bound is the extreme value.
func Range(text string) (low, high int64, ok bool) {
	low, high = math.MinInt64, math.MaxInt64
	rest := text
	if !strings.HasPrefix(text, "-") {
		var overflow bool
		low, rest, overflow, ok = leadingInt(text)
		if !ok || overflow {
			return 0, 0, false
		}
		if rest == "" {
			return low, low, true
		}
		if rest == "-" {
			return low, high, true
		}
	}
	rest, dash := strings.CutPrefix(rest, "-")
	high, rest, overflow, ok := leadingInt(rest)
	return low, high, dash && ok && !overflow && rest == ""
}

// CompareVersions compares dotted versions, in which a missing part is zero.
func CompareVersions(a, b string) int {
	if a == "" || b == "" {
		return cmp.Compare(min(len(a), 1), min(len(b), 1))
	}
	next := func(version string) (int64, string) {
		n, rest, _, ok := leadingInt(version)
		if !ok {
			return 0, ""
		}
		return n, strings.TrimPrefix(rest, ".")
	}
	for a != "" || b != "" {
		var x, y int64
		x, a = next(a)
		y, b = next(b)
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}
