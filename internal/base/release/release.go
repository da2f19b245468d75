// Package release tells which version of pacesim is running.
package release

import "runtime/debug"

const module = "github.com/pacesim/pacesim"

// Version returns what the go command recorded for this module, whether that is the
// program or a library of it: a tag, or one made from the commit.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return unknown
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path != module {
			continue
		}
		if m.Replace != nil {
			m = m.Replace
		}
		if m.Version != "" {
			return m.Version
		}
	}
	return unknown
}

const unknown = "(devel)"
