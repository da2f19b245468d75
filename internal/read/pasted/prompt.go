package pasted

import "strings"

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
	} else if rest, ok := cutRarePrompt(start); ok {
		cut.Prompt, text = ShellPrompt, strings.TrimLeft(rest, blanks)
	}
	cut.Prefix, cut.Text = line[:len(line)-len(text)], text
	return cut
}

func cutCRMPrompt(line string) (level, rest string, ok bool) {
	rest, ok = strings.CutPrefix(line, "crm(")
	if !ok {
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
	if user, host, found := strings.Cut(prompt, " at "); found && isHost(strings.TrimPrefix(user, "[")) && strings.ContainsAny(host, "]~/") {
		prompt = user + "@" + host // as the archives of mailing lists disguise it
	}
	if name, after, found := strings.Cut(prompt, ") "); found && name != "" && name[0] == '(' && isHost(name[1:]) {
		prompt = after // a virtual environment
	}
	switch spaced := rest == "" || rest[0] == ' ' || rest[0] == '\t'; {
	case prompt == "":
		return rest, spaced && line[end] == '$'
	case isBracketed(strings.TrimSuffix(prompt, " ")):
		return rest, spaced || strings.Contains(prompt, "@") && strings.HasSuffix(prompt, "]")
	default:
		return rest, isHostAndFolder(prompt) && (spaced || strings.Contains(prompt, "@") && strings.HasSuffix(prompt, ":~"))
	}
}

// cutRarePrompt recognises SUSE's "me@n1:~>". It also takes "n1>", "tux >", "(n1)#"
// and "%" for prompts, but only before a cluster's tools, since they could be much else.
func cutRarePrompt(line string) (rest string, ok bool) {
	const longest = 80
	end := strings.IndexAny(line[:min(len(line), longest)], ">%#")
	if end < 0 || end+1 < len(line) && line[end+1] != ' ' {
		return "", false
	}
	prompt, rest := strings.TrimSuffix(line[:end], " "), line[end+1:]
	if line[end] == '>' && strings.Contains(prompt, ":") && isHostAndFolder(prompt) {
		return rest, true
	}
	typed := strings.TrimPrefix(strings.TrimLeft(rest, blanks), "sudo ")
	isTool := strings.HasPrefix(typed, "pcs ") || strings.HasPrefix(typed, "crm ") || strings.HasPrefix(typed, "crm_")
	return rest, isTool && (prompt == "" && line[end] == '%' || isHost(strings.Trim(prompt, "()")))
}

// isBracketed recognises "[root@n1 ~]", and what manuals make of it: "[ALL]", "~]".
func isBracketed(prompt string) bool {
	inner, closed := strings.CutSuffix(prompt, "]")
	inner, opened := strings.CutPrefix(inner, "[")
	host, _, hasFolder := strings.Cut(inner, " ")
	return closed && (inner == "~" || isHost(host) && (strings.HasSuffix(inner, " ~") || opened && (!hasFolder || strings.Contains(host, "@"))))
}

// isHostAndFolder recognises "n1", "root ", "n1:~ ", "me@n1:dir" and "me@n1 ~ ".
func isHostAndFolder(prompt string) bool {
	end := strings.IndexAny(prompt, ": ")
	if end < 0 || prompt == "root " {
		return isHost(strings.TrimSuffix(prompt, " "))
	}
	host, folder := prompt[:end], strings.TrimSuffix(prompt[end+1:], " ")
	if strings.Contains(host, "@") {
		return isHost(host) && !strings.ContainsAny(folder, blanks)
	}
	return isHost(host) && !strings.ContainsAny(folder, blanks) &&
		(strings.HasPrefix(folder, "~") || prompt[end] == ':' && strings.HasPrefix(folder, "/"))
}

// BehindRootPrompt returns the line with its leading "#" taken for root's
// prompt, and whether it has one. Only a reader can tell if that is right.
func (l Line) BehindRootPrompt() (Line, bool) {
	typed, found := strings.CutPrefix(strings.TrimLeft(l.Text, blanks), "#")
	if !found || l.Prompt != NoPrompt {
		return l, false
	}
	typed = strings.TrimLeft(typed, blanks)
	return Line{Prefix: l.Prefix + l.Text[:len(l.Text)-len(typed)], Text: typed, Prompt: ShellPrompt}, true
}

// isHost reports whether name could be "host" or "user@host".
func isHost(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !isLetter(r) && (r < '0' || r > '9') && !strings.ContainsRune("._-@", r)
	})
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
