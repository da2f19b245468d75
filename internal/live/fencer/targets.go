package fencer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// TargetsOf returns the nodes that a device fences. Unless the list is static, the
// device finds them out by asking the hardware.
func TargetsOf(params sched.Settings) (names []string, static bool) {
	list, hasList := params.Lookup("pcmk_host_list")
	mapping, hasMap := params.Lookup("pcmk_host_map")
	switch check := strings.ToLower(params.Get("pcmk_host_check")); {
	case check == "static-list", check == "" && (hasList || hasMap):
	case check == "", check == "dynamic-list", check == "status", check == "none":
		return nil, false
	default:
		return nil, true
	}
	names = hostList(list)
	for _, entry := range hostMap(mapping) {
		names = append(names, entry.Name, entry.Value)
	}
	return names, true
}

// pluginTargets returns the targets of a plugin of cluster-glue, such as external/ipmi, and
// the parameter that names them. The plugin lists just those when it is asked.
func pluginTargets(agent model.Agent, params sched.Settings) (names []string, parameter string) {
	if strings.HasPrefix(agent.Type, "fence_") {
		return nil, ""
	}
	for _, parameter := range []string{"hostlist", "hostname"} {
		for _, entry := range hostList(params.Get(parameter)) {
			name, _, _ := strings.Cut(entry, ":") // a guest's name may follow
			names = append(names, name)
		}
		if names != nil {
			return names, parameter
		}
	}
	return nil, ""
}

func hostList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
}

// hostMap reads "a:1;b:2,3". Commas separate one node's ports, so "a:1,b:2" is one
// entry. Its name lies between the last two marks: "1,b".
func hostMap(text string) (entries []model.Attr) {
	var (
		name, word      []rune
		marked, escaped bool
	)
	for _, r := range text + ";" {
		switch {
		case escaped:
			word, escaped = append(word, r), false
		case r == '\\':
			escaped = true
		case r == ':' || r == '=':
			name, word, marked = word, nil, true
		case r == ';' || r == ' ' || r == '\t':
			if marked {
				entries = append(entries, model.Pair(string(name), string(word)))
			}
			word, marked = nil, false
		default:
			word = append(word, r)
		}
	}
	return entries
}

// level is one step of a fencing topology.
type level struct {
	index   int
	devices []string
}

// levelsOf returns a node's levels in rising order: those that name it or, failing
// that, those of the first pattern or attribute that matches.
func levelsOf(cluster *model.Cluster, target *sched.Node) (levels []level) {
	all := cluster.FencingLevels
	i := slices.IndexFunc(all, func(l model.FencingLevel) bool { return strings.EqualFold(l.Target, target.Name) })
	if i < 0 {
		i = slices.IndexFunc(all, func(l model.FencingLevel) bool { return covers(cluster, l, target.Name) })
	}
	if i < 0 {
		return nil
	}
	chosen := all[i]
	for _, l := range all {
		sameTarget := strings.EqualFold(l.Target, chosen.Target) && l.TargetPattern == chosen.TargetPattern &&
			l.TargetAttribute == chosen.TargetAttribute && l.TargetValue == chosen.TargetValue
		if !sameTarget {
			continue
		}
		if k := slices.IndexFunc(levels, func(other level) bool { return other.index == l.Index }); k >= 0 {
			levels[k].devices = slices.Concat(levels[k].devices, l.Devices)
		} else {
			levels = append(levels, level{l.Index, l.Devices})
		}
	}
	slices.SortFunc(levels, func(a, b level) int { return cmp.Compare(a.index, b.index) })
	return slices.DeleteFunc(levels, func(l level) bool { return len(l.devices) == 0 })
}

// covers reports whether a level's pattern, or its permanent attribute, matches a node.
func covers(cluster *model.Cluster, l model.FencingLevel, node string) bool {
	if l.TargetPattern != "" {
		matched, _ := regexp.MatchString(l.TargetPattern, node) // a malformed pattern matches nothing
		return matched
	}
	i := slices.IndexFunc(cluster.Nodes, func(n model.Node) bool { return strings.EqualFold(n.Name, node) })
	return l.TargetAttribute != "" && i >= 0 && slices.ContainsFunc(cluster.Nodes[i].Attributes, func(set model.AttrSet) bool {
		return slices.ContainsFunc(set.Attrs, func(a model.Attr) bool { return a.Name == l.TargetAttribute && a.Value == l.TargetValue })
	})
}
