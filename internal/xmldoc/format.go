package xmldoc

// Append adds the text of a tree to out, laid out as Pacemaker does: one element
// on a line, indented by two spaces a level. The tree must hold no character for
// which [IndexIllegal] would stop.
func Append(out []byte, e *Element) []byte { return appendElement(out, e, 0) }

func appendElement(out []byte, e *Element, depth int) []byte {
	out = indent(out, depth)
	switch e.Name {
	case TextName:
		return append(appendEscaped(out, e.Content, false), '\n')
	case CommentName:
		return append(append(append(out, "<!--"...), e.Content...), "-->\n"...)
	}
	out = append(append(out, '<'), e.Name...)
	for _, attr := range e.Attrs {
		out = append(append(append(out, ' '), attr.Name...), `="`...)
		out = append(appendEscaped(out, attr.Value, true), '"')
	}
	if len(e.Children) == 0 {
		return append(out, "/>\n"...)
	}
	out = append(out, ">\n"...)
	for _, child := range e.Children {
		out = appendElement(out, child, depth+1)
	}
	return append(append(append(indent(out, depth), "</"...), e.Name...), ">\n"...)
}

func indent(out []byte, depth int) []byte {
	for range depth {
		out = append(out, "  "...)
	}
	return out
}

func appendEscaped(out []byte, text string, isValue bool) []byte {
	done := 0
	for i := range len(text) {
		var escape string
		switch c := text[i]; {
		case c > '>':
			continue
		case c == '&':
			escape = "&amp;"
		case c == '<':
			escape = "&lt;"
		case c == '>':
			escape = "&gt;"
		case c == '\r':
			escape = "&#x0D;"
		case c == '"' && isValue:
			escape = "&quot;"
		case c == '\n' && isValue:
			escape = "&#x0A;"
		case c == '\t' && isValue:
			escape = "&#x09;"
		default:
			continue
		}
		out = append(append(out, text[done:i]...), escape...)
		done = i + 1
	}
	return append(out, text[done:]...)
}
