package jinja

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
)

// textFilters work on text.
var textFilters = map[string]plugin{
	"lower":         lower,
	"upper":         rewriting(strings.ToUpper),
	"capitalize":    rewriting(capitalize),
	"quote":         rewriting(shellQuote),
	"trim":          trim,
	"basename":      rewriting(func(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }),
	"dirname":       rewriting(func(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }),
	"normpath":      rewriting(path.Clean),
	"realpath":      rewriting(path.Clean),
	"regex_escape":  onText(func(_ call, text string) Value { return Str(regexp.QuoteMeta(text)) }),
	"b64encode":     onText(func(_ call, text string) Value { return Str(base64.StdEncoding.EncodeToString([]byte(text))) }),
	"b64decode":     onText(decodeBase64),
	"replace":       onText(replace),
	"split":         onText(split),
	"format":        onText(func(c call, text string) Value { return c.printf(text, c.args) }),
	"regex_replace": onText(regexReplace),
	"regex_search":  onText(regexSearch),
	"regex_findall": onText(regexFindAll),
	"from_json":     strict(fromYAML),
	"from_yaml":     strict(fromYAML),
	"path_join":     onList(func(c call, items List) Value { return joinFilter(call{frame: c.frame, args: List{Str("/")}}, items) }),
	"splitext": onText(func(_ call, name string) Value {
		return List{Str(strings.TrimSuffix(name, path.Ext(name))), Str(path.Ext(name))}
	}),
}

var textMethods = map[string]plugin{
	"lower":      textFilters["lower"],
	"upper":      textFilters["upper"],
	"capitalize": textFilters["capitalize"],
	"replace":    textFilters["replace"],
	"split":      textFilters["split"],
	"rsplit":     onText(splitFromRight),
	"strip":      trim,
	"lstrip":     onText(func(c call, text string) Value { return Str(strings.TrimLeft(text, c.text(0, "", blanks))) }),
	"rstrip":     onText(func(c call, text string) Value { return Str(strings.TrimRight(text, c.text(0, "", blanks))) }),
	"find":       onText(func(c call, text string) Value { return Int(strings.Index(text, c.text(0, "", ""))) }),
	"count":      onText(func(c call, text string) Value { return Int(strings.Count(text, c.text(0, "", ""))) }),
	"startswith": affix(strings.HasPrefix),
	"endswith":   affix(strings.HasSuffix),
	"format":     onText(formatBraces),
	"isdigit": onText(func(_ call, text string) Value {
		return Bool(text != "" && strings.TrimFunc(text, unicode.IsDigit) == "")
	}),
	"join": onText(func(c call, text string) Value {
		return onList(joinFilter)(call{frame: c.frame, in: c.arg(0, "", None{}), args: List{Str(text)}})
	}),
	"splitlines": onText(func(_ call, text string) Value {
		lines := List{}
		for line := range strings.Lines(text) {
			lines = append(lines, Str(strings.TrimRight(line, "\r\n")))
		}
		return lines
	}),
}

const blanks = " \t\r\n\f\v"

// onText makes a plugin that takes its input as text.
func onText(p func(c call, text string) Value) plugin {
	return strict(func(c call) Value {
		shown := c.concatenate(c.in)
		text, ok := shown.(Str)
		if !ok {
			return derive(shown)
		}
		return p(c, string(text))
	})
}

// rewriting makes a filter that can be applied to a draft and to choices as well.
func rewriting(rewrite func(string) string) plugin {
	known := onText(func(_ call, text string) Value { return Str(rewrite(text)) })
	return func(c call) Value {
		u, ok := c.in.(*Unknown)
		if !ok || u.Draft == "" && u.Choices == nil {
			return known(c)
		}
		rewritten := Unknown{Doubt: u.Doubt, Presence: u.Presence, Draft: rewrite(Draft(u)), Choices: u.Choices}
		return rewritten.withEach(func(choice Value) Value {
			c.in = choice
			return rewriting(rewrite)(c)
		})
	}
}

// lower keeps the pattern of an unknown, since the names of groups and files are
// often made from a fact in this way.
func lower(c call) Value {
	lowered := rewriting(strings.ToLower)(c)
	if u, ok := c.in.(*Unknown); ok && u.Pattern != "" {
		lowered.(*Unknown).Pattern = "(?i:" + u.Pattern + ")"
	}
	return lowered
}

func trim(c call) Value {
	cutset := c.text(0, "chars", blanks)
	return firstOf(c.spoiledArgs(), rewriting(func(text string) string { return strings.Trim(text, cutset) })(c))
}

func capitalize(text string) string {
	runes := []rune(strings.ToLower(text))
	if len(runes) > 0 {
		runes[0] = unicode.ToUpper(runes[0])
	}
	return string(runes)
}

var needsQuotes = regexp.MustCompile(`^$|[^\w@%+=:,./-]`)

func shellQuote(text string) string {
	if !needsQuotes.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}

func decodeBase64(c call, text string) Value {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return c.unfit()
	}
	return Str(data)
}

func replace(c call, text string) Value {
	old, replacement := c.text(0, "old", ""), c.text(1, "new", "")
	if strings.Count(text, old)*len(replacement) > MaxText {
		return pastLimit(MaxText, "bytes")
	}
	count, limited := integer(c.arg(2, "count", None{}))
	if !limited {
		count = -1
	}
	return Str(strings.Replace(text, old, replacement, count))
}

func split(c call, text string) Value {
	separator := c.arg(0, "sep", None{})
	cuts, limited := integer(c.arg(1, "maxsplit", None{}))
	c.spend(len(text) / itemsPerStep)
	switch {
	case separator == None{} && !limited:
		return Strings(strings.Fields(text))
	case separator == None{} || separator == Str(""):
		return c.unfit()
	case !limited || cuts < 0:
		cuts = len(text)
	}
	return Strings(strings.SplitN(text, Draft(separator), min(cuts, len(text))+1))
}

func splitFromRight(c call, text string) Value {
	cuts, limited := integer(c.arg(1, "maxsplit", None{}))
	separator, isText := c.arg(0, "sep", None{}).(Str)
	if !limited || !isText || separator == "" {
		return split(c, text)
	}
	parts := strings.Split(text, string(separator))
	kept := 1
	if cuts >= 0 {
		kept = max(len(parts)-cuts, 1)
	}
	return Strings(append([]string{strings.Join(parts[:kept], string(separator))}, parts[kept:]...))
}

func affix(has func(text, part string) bool) plugin {
	return onText(func(c call, text string) Value {
		parts := AsList(c.arg(0, "", None{}))
		return firstOf(spoiled(parts...), Bool(slices.ContainsFunc(parts, func(part Value) bool { return has(text, Draft(part)) })))
	})
}

// formatBraces is Python's str.format, for {}, {0} and {name}.
func formatBraces(c call, text string) Value {
	var pieces List
	for next := 0; ; next++ {
		before, rest, found := strings.Cut(text, "{")
		pieces = append(pieces, Str(before))
		if !found {
			return c.concatenate(pieces...)
		}
		field, after, _ := strings.Cut(rest, "}")
		place := next
		if field != "" {
			place = -1
		}
		if len(field) == 1 && field[0] >= '0' && field[0] <= '9' {
			place = int(field[0] - '0')
		}
		pieces, text = append(pieces, c.arg(place, field, c.unfit())), after
	}
}

func fromYAML(c call) Value {
	text, ok := c.in.(Str)
	if !ok {
		return c.in
	}
	document, err := yamldoc.Parse("", string(text))
	c.spend(len(text))
	if err != nil || IsTemplate(string(text)) || c.exhausted() {
		return c.unfit()
	}
	return FromYAML(document)
}
