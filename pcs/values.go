package pcs

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// The readers here refuse what Pacemaker's schema would. Each takes an empty
// word for "not set".

// oneOf returns the choice that w spells, in any case.
func oneOf[T ~string](c *command, w word, choices ...T) T {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
		if strings.EqualFold(w.text, names[i]) {
			return choice
		}
	}
	if w.text != "" {
		c.failf(w, "expected %s, found %q%s", alternatives(choices), w.text, suggest.Hint(w.text, names))
	}
	return ""
}

func roleNamed(text string) (model.Role, bool) {
	role := model.Role(text).Canonical()
	return role, role != model.UnknownRole
}

func (c *command) role(w word) model.Role {
	if role, ok := roleNamed(w.text); ok {
		return role
	}
	return oneOf(c, w, model.Started, model.Stopped, model.Promoted, model.Unpromoted)
}

func (c *command) action(w word) model.Action {
	return oneOf(c, w, model.Start, model.Stop, model.Promote, model.Demote)
}

func (c *command) kind(w word) model.OrderKind {
	return oneOf(c, w, model.Mandatory, model.Optional, model.Serialize)
}

func (c *command) boolean(w word) model.Bool {
	if on, valid := model.Bool(w.text).Value(); valid {
		return model.Bool(strconv.FormatBool(on))
	}
	return oneOf(c, w, model.True, model.False)
}

func (c *command) count(w word) int {
	n, err := strconv.ParseUint(w.text, 10, 31)
	if err != nil && w.text != "" {
		c.failf(w, "expected a whole number, found %q", w.text)
	}
	return int(n)
}

// countText is count for the numbers that the model keeps as text.
func (c *command) countText(w word) string {
	c.count(w)
	return w.text
}

func isScore(text string) bool {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		text = text[1:]
	}
	return text == "INFINITY" || text != "" && strings.Trim(text, "0123456789") == ""
}

// scoreText returns the score as it appears in generated IDs.
func scoreText(w word) string {
	if w.text == "" {
		return "INFINITY"
	}
	return w.text
}

// score reads a score, which defaults to infinity.
func (c *command) score(w word) model.Score {
	if !isScore(scoreText(w)) {
		c.failf(w, "expected a score, found %q: a score is a whole number, INFINITY or -INFINITY", w.text)
	}
	score, _ := value.Score(scoreText(w))
	return score
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
