package pcs

import (
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
)

// command is one call of pcs: its flags, and a cursor over its other words.
type command struct {
	*document
	words []word
	flags map[string]flag
	// call is how the shell ran it, from start to the place just after it.
	call       *script.Call
	start, end word
	line       int
	// done says that the command has been run, and inert that it changed nothing.
	done, inert bool
}

// flag is a flag's value, and the number of words that came after it.
type flag struct {
	word
	wordsAfter int
	// earlier has the values that the flag was given before.
	earlier []word
}

// meaningfulFlags are the flags that can affect the configuration.
func meaningfulFlags() []string {
	return []string{
		"--group", "--before", "--after", "--name", "--node", "--all", "--disabled", "--future",
		"--clone", "--master", "--promoted", "--monitor", "--simulate", "--expired", "--help",
	}
}

func takesValue(flag string) bool {
	return slices.Contains([]string{
		"-f", "-u", "-p", "--group", "--before", "--after", "--name", "--node",
		"--request-timeout", "--output-format", "--corosync_conf", "--cluster_conf", "--watchdog", "--device",
		// These set up corosync in pcs 0.9.
		"--transport", "--rrpmode", "--token", "--token_coefficient", "--join", "--consensus", "--miss_count_const",
		"--fail_recv_const", "--netmtu", "--encryption", "--addr0", "--addr1", "--mcast0", "--mcast1", "--mcastport0",
		"--mcastport1", "--ttl0", "--ttl1", "--wait_for_all", "--auto_tie_breaker", "--last_man_standing",
		"--last_man_standing_window",
	}, flag)
}

// newCommand sorts the words of a call.
func newCommand(doc *document, call *script.Call) *command {
	c := &command{document: doc, call: call, start: word{at: call.At}, end: word{at: call.End}, line: call.At.Line(), flags: map[string]flag{}}
	words := make([]word, len(call.Args))
	for i, arg := range call.Args {
		words[i] = word{arg.Text, arg.At}
		c.checkCharacters(words[i])
	}
	for i := 0; i < len(words); i++ {
		w := words[i]
		if w.text == "--" {
			c.words = append(c.words, words[i+1:]...)
			break
		}
		if !isFlag(w.text) {
			c.words = append(c.words, w)
			continue
		}
		name, value, hasValue := strings.Cut(w.text, "=")
		name = c.flagName(w.with(name))
		w = w.with(value)
		if takesValue(name) && !hasValue {
			i++
			if i < len(words) {
				w = words[i]
			} else if slices.Contains(meaningfulFlags(), name) {
				c.missing("a value after " + name)
			}
		}
		c.flags[name] = flag{w, -len(c.words), c.values(name)}
	}
	for name, f := range c.flags {
		c.flags[name] = flag{f.word, f.wordsAfter + len(c.words), f.earlier}
	}
	return c
}

// isFlag tells a flag from a negative score, even a misspelt one.
func isFlag(text string) bool {
	return len(text) > 1 && text[0] == '-' && !isDigit(text[1]) && !strings.HasPrefix(strings.ToLower(text), "-inf")
}

// flagName completes a flag that is cut short, as pcs does.
func (c *command) flagName(w word) string {
	known := meaningfulFlags()
	if i := slices.IndexFunc(known, func(name string) bool { return strings.HasPrefix(name, w.text) }); i >= 0 && len(w.text) > 4 {
		return known[i]
	}
	if w.text == "-h" {
		return "--help"
	}
	if hint := suggest.Hint(w.text, known); hint != "" && len(w.text) > 5 && !slices.Contains([]string{"--full", "--nodesc", "--groups", "--enable", "--force", "--no-stop"}, w.text) {
		c.Warnf(model.Ignored, w.at.Line(), "the flag %q is ignored%s", w.text, hint)
	}
	return w.text
}

func (c *command) has(flag string) bool {
	_, ok := c.flags[flag]
	return ok
}

// values returns each value that a flag was given.
func (c *command) values(name string) []word {
	f, given := c.flags[name]
	if !given {
		return nil
	}
	return append(f.earlier, f.word)
}

func (c *command) more() bool { return len(c.words) > 0 }

// peek returns the text of the word that is n ahead, or nothing.
func (c *command) peek(n int) string {
	if n >= len(c.words) {
		return ""
	}
	return c.words[n].text
}

// at reports whether the next word is one of the keywords.
func (c *command) at(keywords ...string) bool {
	return c.more() && slices.Contains(keywords, c.words[0].text)
}

// accept takes the next word if it is one of the keywords.
func (c *command) accept(keywords ...string) bool {
	if !c.at(keywords...) {
		return false
	}
	c.words = c.words[1:]
	return true
}

// next takes the next word, which must be there and, if what describes it, must
// not be empty.
func (c *command) next(what string) word {
	if !c.more() {
		c.missing(what)
	}
	w := c.words[0]
	if w.text == "" && what != "" {
		c.failf(w, "expected %s, found an empty word", what)
	}
	c.words = c.words[1:]
	return w
}

// rest takes all remaining words, of which there must be one.
func (c *command) rest(what string) []word {
	if !c.more() {
		c.missing(what)
	}
	words := c.words
	c.words = nil
	return words
}

// expect takes the next word, which must be one of the keywords.
func (c *command) expect(keywords ...string) string {
	w := c.next(alternatives(keywords))
	if !slices.Contains(keywords, w.text) {
		c.failf(w, "expected %s, found %q%s", alternatives(keywords), w.text, suggest.Hint(w.text, keywords))
	}
	return w.text
}

func (c *command) missing(what string) {
	hint := ""
	if c.strayLine() != 0 {
		hint = wrapHint
	}
	c.failf(c.end, "the command ends where it needs %s%s", what, hint)
}

// finish fails if a word is left, which might be a misspelling of a keyword.
func (c *command) finish(keywords ...string) {
	if c.more() {
		w := c.words[0]
		c.failf(w, "unexpected %q%s", w.text, suggest.Hint(w.text, keywords))
	}
}

// pair is a word of the form name=value.
type pair struct {
	name  string
	value word
	// stored is the pair as an existing cluster has it.
	stored model.Attr
}

// atPair reports whether a pair is next, which a quoted rule with "=" in it is not.
func (c *command) atPair() bool {
	name, _, found := strings.Cut(c.peek(0), "=")
	return found && !strings.ContainsAny(name, " \t\n")
}

// atName reports whether the next word is there, and neither a pair nor one of
// the keywords.
func (c *command) atName(keywords ...string) bool {
	return c.more() && !c.atPair() && !c.at(keywords...)
}

// pairs takes words for as long as they are pairs.
func (c *command) pairs() []pair {
	var pairs []pair
	for c.atPair() {
		w := c.next("")
		name, value, _ := strings.Cut(w.text, "=")
		if name == "" {
			c.failf(w, `%q has no name: there must be no blank before "="`, w.text)
		}
		pairs = append(pairs, pair{name: name, value: w.with(value)})
	}
	return pairs
}

// options are pairs whose names come from a fixed list.
type options map[string]word

// options takes pairs, whose names must be among those given.
func (c *command) options(names ...string) options {
	opts := options{}
	for _, p := range c.pairs() {
		if !slices.Contains(names, p.name) {
			c.failf(p.value, "unknown option %q%s; there are: %s", p.name, suggest.Hint(p.name, names), strings.Join(names, ", "))
		}
		opts[p.name] = p.value
	}
	return opts
}

func alternatives[T ~string](words []T) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = `"` + string(w) + `"`
	}
	return prose.Or(quoted)
}
