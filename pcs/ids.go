package pcs

import (
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/xmlid"
)

// ids are the IDs in use. All elements share one name space.
type ids struct {
	taken map[string]bool
	// lastSuffix spares trying again the suffixes of a base that are known to be
	// taken.
	lastSuffix map[string]int
}

// sanitize joins the parts by hyphens, less the characters that no ID may have.
func sanitize(parts ...string) string { return xmlid.Stripped(strings.Join(parts, "-")) }

// generate takes the first free ID of the form base, base-1, base-2 ..., where
// base is made from the parts.
func (s *ids) generate(parts ...string) string {
	base := sanitize(parts...)
	id := base
	for s.taken[id] {
		s.lastSuffix[base]++
		id = base + "-" + strconv.Itoa(s.lastSuffix[base])
	}
	s.taken[id] = true
	return id
}

func (s *ids) release(id string) {
	delete(s.taken, id)
	if i := strings.LastIndexByte(id, '-'); i >= 0 {
		if n, err := strconv.Atoi(id[i+1:]); err == nil && 0 < n && n <= s.lastSuffix[id[:i]] {
			s.lastSuffix[id[:i]] = n - 1
		}
	}
}

// newID takes the ID that the command gives or, if it gives none, generates one
// from the parts.
func (cfg *config) newID(c *command, given word, parts ...string) string {
	id := given.text
	switch {
	case id == "" && len(parts) > 0:
		id = cfg.ids.generate(parts...)
	case !xmlid.ValidASCII(id):
		c.failf(given, "%q cannot be an ID: %s", id, xmlid.Rule)
	case cfg.ids.taken[id] && cfg.Locate(id).Line == 0:
		c.failf(given, "the ID %q is already used", id)
	case cfg.ids.taken[id]:
		c.failf(given, "the ID %q is already used, on line %d", id, cfg.Locate(id).Line)
	}
	cfg.ids.taken[id] = true
	cfg.Define(id, c.line)
	return id
}
