package pasted

import (
	"html"
	"io"
	"mime/quotedprintable"
	"strings"
)

// mangling is something that a mailer, an archive or a web page does to a text.
type mangling struct {
	// hint is in every line that has been mangled so, and sign, which takes longer
	// to look for, in no other.
	hint string
	sign Pattern
	// undo keeps each line at its number.
	undo func(text string, sign Pattern) string
}

// manglings are undone in order.
var manglings = []mangling{
	{"=3D", NewPattern(`(?:id=3D"|\b(?:ip|interval|enabled|class)=3D)["\w]`), decodeQuotedPrintable},
	// Entities of XML's own are no sign, unless they stand where XML has none.
	{"&", NewPattern(`^[^"']*&nbsp;|^&[gl]t;|^[^"'<\n]*(?:params|meta|property|create)\b[^"'<\n]*=&quot;`), unescapeHTML},
	{"&#8", NewPattern(`&#82[0-4]\d;`), func(text string, sign Pattern) string { return sign().ReplaceAllStringFunc(text, html.UnescapeString) }},
	// Mailman's archives have "?" for each space that does not break, and " at " for "@".
	{"?", NewPattern(`^[> ]*\?[? ][? ]*[^?\s]`), restoreSpaces},
	{" at ", NewPattern(`(\b(?:systemd:|service:|type=)[\w.-]+) at (\w)`), replaceWith("$1@$2")},
	// Gmail repeats what looks like an address as a link, and marks bold text.
	{"<http", NewPattern(` ?<https?://([^<>\s]+?)/?>`), dropLinks},
	{"*", NewPattern(`^([> \t]*)\*{1,2}([ \t]*[^\s*](?:[^*\n]*[^\s*])?)\*{1,2}[ \t]*$`), replaceWith("$1$2")},
	// Markup may share a line with what it encloses, and Markdown's editors escape what could be some.
	{"```", NewPattern(`^([> \t]*)(?:[\w ]+: )?\x60{3}([^\s\x60]+ [^\x60]*)\x60*$|^([^\x60]*[^\s\x60>]) *\x60{3}\s*$`), replaceWith("$1$2$3")},
	{"`", NewPattern(`^([> \t]*)\x60([a-z]+ [^\x60]+)\x60\s*$`), replaceWith("$1$2")},
	{"code", enclosingTag, replaceWith("$1$2")},
	{"pre>", enclosingTag, replaceWith("$1$2")},
	{`\[`, NewPattern(`(?:Online|OFFLINE|Started): \\\[`), replacing(`\[`, "[", `\]`, "]", `\_`, "_")},
	// UTF-8 that was taken for Latin-1 has a letter before each space that does not break.
	{"Â", NewPattern(`^[> ]*Â[\s\x{a0}]`), replacing("Â", "")},
	// People point at what matters.
	{"<", NewPattern(`^((?:[^"']|"[^"]*"|'[^']*')+?)\s+(?:<+[-=]{2,}|<- |<<<(?:$|\s*[^\s"'$])).*`), replaceWith("$1")},
	// Some quote with a bar, and editors number their lines.
	{"primitive ", NewPattern(`^\s*(?:\||\d+\.?)\s+primitive \S+ \S`), func(text string, _ Pattern) string { return margin.Replace(text, "") }},
	// Guides and posts make lists of commands.
	{" ", NewPattern(`^([> \t]*)(?:\d{1,2}[.)]|[*•-]) +\x60?((?:sudo )?(?:pcs|crm) [^\x60\n]*)\x60?[ \t]*$`), replaceWith("$1$2")},
}

var enclosingTag = NewPattern(`^([> \t]*)(?:<pre>|<code>|\[code\])+([^\s<\[])|(?:</pre>|</code>|\[/code\])+\s*$`)

var margin = NewPattern(`(?m)^[ \t]*(?:\||\d+\.?)(?:[ \t]|$)`)

func unmangle(text string) string {
	for _, m := range manglings {
		if m.isIn(text) {
			text = m.undo(text, m.sign)
		}
	}
	return text
}

func (m mangling) isIn(text string) bool {
	if !strings.Contains(text, m.hint) {
		return false
	}
	for line := range strings.SplitSeq(text, "\n") {
		if strings.Contains(line, m.hint) && m.sign.Matches(line) {
			return true
		}
	}
	return false
}

func replaceWith(template string) func(string, Pattern) string {
	return func(text string, sign Pattern) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = sign.Replace(line, template)
		}
		return strings.Join(lines, "\n")
	}
}

func replacing(oldAndNew ...string) func(string, Pattern) string {
	return func(text string, _ Pattern) string { return strings.NewReplacer(oldAndNew...).Replace(text) }
}

// encodedLine matches a line of quoted-printable text, with all that it was broken into.
var encodedLine = NewPattern(`(?:.*=\n)*.*`)

func decodeQuotedPrintable(text string, _ Pattern) string {
	return encodedLine().ReplaceAllStringFunc(text, func(encoded string) string {
		decoded, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(encoded)))
		if err != nil {
			return encoded
		}
		// The lines that are saved must not part a backslash from what it promises.
		padding := "\n"
		if strings.HasSuffix(string(decoded), `\`) {
			padding = "\n\\"
		}
		return strings.ReplaceAll(string(decoded), "\n", " ") + strings.Repeat(padding, strings.Count(encoded, "\n"))
	})
}

var lineBreak = NewPattern(`(?m)<br ?/?>[ \t]*$`)

func unescapeHTML(text string, _ Pattern) string {
	return html.UnescapeString(lineBreak.Replace(text, ""))
}

// lostSpaces matches question marks that do not end a line, and a quoted value.
var lostSpaces = NewPattern(`"[^"\n]*"|\?\?+|\B\?|\? `)

func restoreSpaces(text string, _ Pattern) string {
	return lostSpaces().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return strings.ReplaceAll(match, "?", " ")
	})
}

// dropLinks removes each link whose address stands just before it.
func dropLinks(text string, link Pattern) string {
	const reach = 200
	var kept strings.Builder
	done := 0
	for _, at := range link().FindAllStringSubmatchIndex(text, -1) {
		if strings.Contains(text[max(at[0]-reach, done):at[0]], text[at[2]:at[3]]) {
			kept.WriteString(text[done:at[0]])
			done = at[1]
		}
	}
	return kept.String() + text[done:]
}
