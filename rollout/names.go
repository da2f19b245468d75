package rollout

import (
	"fmt"
	"strconv"
	"strings"
)

// shortestRange is the fewest hosts that read better as a range than as a list.
const shortestRange = 6

// hostList joins names, and writes a long run of numbered ones as an inventory
// would: "node[01:80]".
func hostList(names []string) string {
	var parts []string
	for len(names) > 0 {
		prefix, digits, suffix := splitNumber(names[0])
		first, err := strconv.Atoi(digits)
		number := func(offset int) string { return fmt.Sprintf("%0*d", len(digits), first+offset) }
		count := 1
		for err == nil && count < len(names) && names[count] == prefix+number(count)+suffix {
			count++
		}
		if count >= shortestRange {
			parts = append(parts, prefix+"["+digits+":"+number(count-1)+"]"+suffix)
		} else {
			parts = append(parts, names[:count]...)
		}
		names = names[count:]
	}
	return strings.Join(parts, ", ")
}

// splitNumber cuts a name around its last number.
func splitNumber(name string) (prefix, digits, suffix string) {
	end := strings.LastIndexAny(name, "0123456789") + 1
	prefix = strings.TrimRight(name[:end], "0123456789")
	return prefix, name[len(prefix):end], name[end:]
}

// grouping collects names under keys, which keep the order of their first use.
type grouping struct {
	keys    []string
	members map[string][]string
}

func (g *grouping) add(key, name string) {
	if g.members == nil {
		g.members = map[string][]string{}
	}
	if g.members[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.members[key] = append(g.members[key], name)
}
