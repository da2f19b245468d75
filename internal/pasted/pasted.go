// Package pasted undoes what terminals, mailers and web pages do to commands,
// for the readers of the formats that people type.
package pasted

import "strings"

// Prompt is the kind of prompt that a line was typed at.
type Prompt uint8

// The kinds of prompt. A bare "#" is none of them: only a reader can tell it
// from a comment.
const (
	NoPrompt Prompt = iota
	// ShellPrompt is "[root@n1 ~]#", "me@n1:~$", "n1:~ #", "n1#" or "$".
	ShellPrompt
	// CRMPrompt is "crm(live)configure#" or one of its relatives.
	CRMPrompt
)

// Line is one line of a text, without its ending or the blanks before that.
type Line struct {
	// Prefix is the mail quoting, continuation prompt and prompt that stood
	// before Text.
	Prefix string
	Text   string
	Prompt Prompt
	// Level is where a [CRMPrompt] says the shell is, such as "configure".
	Level string
}

// Clean returns text as it was typed, with every line keeping its number: the
// Text of all its [Lines]. A reader that must tell commands from their output
// needs the lines themselves.
func Clean(text string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	for i, line := range Lines(text) {
		if i > 0 {
			clean.WriteByte('\n')
		}
		clean.WriteString(line.Text)
	}
	return clean.String()
}

// Lines splits text at any kind of line ending, so that line N is at index
// N-1. It sets quoting and prompts aside, drops a terminal's colors, and turns
// typographic spaces, quotes and dashes back into ASCII, except within a quoted
// value.
func Lines(text string) []Line {
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	raw := strings.Split(text, "\n")
	lines := make([]Line, len(raw))
	for i, line := range straighten(raw) {
		lines[i] = cutPrefix(strings.TrimRight(line, blanks))
	}
	return lines
}

const blanks = " \t"

func cutPrefix(line string) Line {
	text := line
	for {
		rest, quoted := strings.CutPrefix(strings.TrimLeft(text, blanks), ">")
		if !quoted {
			break
		}
		text = strings.TrimPrefix(rest, " ")
	}
	var cut Line
	start := strings.TrimLeft(text, blanks)
	if level, rest, ok := cutCRMPrompt(start); ok {
		cut.Prompt, cut.Level, text = CRMPrompt, level, strings.TrimLeft(rest, blanks)
	} else if rest, ok := cutShellPrompt(start); ok {
		cut.Prompt, text = ShellPrompt, strings.TrimLeft(rest, blanks)
	}
	cut.Prefix, cut.Text = line[:len(line)-len(text)], text
	return cut
}

func cutCRMPrompt(line string) (level, rest string, ok bool) {
	if rest, ok = strings.CutPrefix(line, "crm("); !ok {
		return "", "", false
	}
	_, rest, _ = strings.Cut(rest, ")")
	level, rest, ok = strings.Cut(rest, "#")
	return level, rest, ok && strings.Trim(level, "abcdefghijklmnopqrstuvwxyz_ ") == ""
}

func cutShellPrompt(line string) (rest string, ok bool) {
	end := strings.IndexAny(line, "#$")
	if end < 0 {
		return "", false
	}
	prompt, rest := line[:end], line[end+1:]
	if rest != "" && rest[0] != ' ' && rest[0] != '\t' {
		return "", false
	}
	if prompt == "" {
		return rest, line[end] == '$'
	}
	if prompt[0] == '[' {
		user, _, found := strings.Cut(prompt[1:], "@")
		return rest, found && isHost(user) && strings.HasSuffix(prompt, "]")
	}
	host, dir, hasDir := strings.Cut(prompt, ":")
	if !isHost(host) {
		return "", false
	}
	dir = strings.TrimSuffix(dir, " ")
	isDir := strings.HasPrefix(dir, "~") || strings.HasPrefix(dir, "/") || strings.Contains(host, "@")
	return rest, !hasDir || isDir && !strings.ContainsAny(dir, blanks)
}

// isHost reports whether name could be "host" or "user@host".
func isHost(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !isLetter(r) && (r < '0' || r > '9') && !strings.ContainsRune("._-@", r)
	})
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
