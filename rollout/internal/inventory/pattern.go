package inventory

import (
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Pattern selects hosts. Plain terms add them; then terms that start with & keep
// only their own, and those that start with ! remove their own.
type Pattern []string

// ParsePattern splits each text into terms: at commas if it has any, otherwise at
// colons and blanks.
func ParsePattern(texts ...string) Pattern {
	var pattern Pattern
	for _, text := range texts {
		for _, term := range splitTerms(strings.TrimSpace(text)) {
			if trimmed := strings.TrimSpace(term); trimmed != "" {
				pattern = append(pattern, trimmed)
			}
		}
	}
	return pattern
}

// String returns the terms with commas between them.
func (p Pattern) String() string { return strings.Join(p, ",") }

// Names returns the terms without their signs and subscripts.
func (p Pattern) Names() []string {
	names := make([]string, len(p))
	for i, term := range p {
		names[i], _ = cutSubscript(strings.TrimLeft(term, "&!"))
	}
	return names
}

func splitTerms(text string) []string {
	if _, err := netip.ParseAddr(text); err == nil || strings.Contains(text, ",") {
		return strings.Split(text, ",")
	}
	var terms []string
	start, inBrackets := 0, false
	for i, r := range text {
		inBrackets = r == '[' || inBrackets && r != ']'
		if !inBrackets && (r == ':' || unicode.IsSpace(r)) {
			terms, start = append(terms, text[start:i]), i+len(string(r))
		}
	}
	return append(terms, text[start:])
}

// subscript picks hosts from those of one term by their places.
type subscript struct {
	first, last int
	// ranged is set for "[1:3]" and "[1:]", which include both ends.
	ranged bool
}

var subscripted = regexp.MustCompile(`^([^~].*)\[(?:(-?\d{1,9})|(\d{0,9})[:-](\d{0,9}))\]$`)

// cutSubscript reads "web[0]", "web[-1]" and "web[1:3]".
func cutSubscript(term string) (name string, sub *subscript) {
	if !strings.HasSuffix(term, "]") {
		return term, nil
	}
	parts := subscripted.FindStringSubmatch(term)
	if parts == nil {
		return term, nil
	}
	if index, err := strconv.Atoi(parts[2]); err == nil {
		return parts[1], &subscript{first: index}
	}
	sub = &subscript{last: MaxHosts, ranged: true}
	sub.first, _ = strconv.Atoi(parts[3]) // If it is left out, 0 is right.
	if last, err := strconv.Atoi(parts[4]); err == nil {
		sub.last = last
	}
	return parts[1], sub
}

func (s subscript) apply(hosts []int) ([]int, error) {
	if s.ranged || len(hosts) == 0 {
		end := min(s.last+1, len(hosts))
		return hosts[min(max(s.first, 0), end):end], nil
	}
	index := s.first
	if index < 0 {
		index += len(hosts)
	}
	if index < 0 || index >= len(hosts) {
		return nil, fmt.Errorf("there is no host at that place, among %d", len(hosts))
	}
	return hosts[index : index+1], nil
}

func isWild(term string) bool {
	return strings.ContainsAny(term, "*?[") || strings.HasPrefix(term, "~")
}

// compileWild translates a glob, or compiles "~expression".
func compileWild(term string) (*regexp.Regexp, error) {
	if expression, ok := strings.CutPrefix(term, "~"); ok {
		return regexp.Compile("^(?:" + expression + ")")
	}
	translate := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]")
	glob, err := regexp.Compile("^" + translate.Replace(regexp.QuoteMeta(term)) + "$")
	if err != nil { // A bracket that is not closed stands for itself.
		return regexp.Compile("^" + regexp.QuoteMeta(term) + "$")
	}
	return glob, nil
}
