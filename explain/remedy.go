package explain

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/model"
)

// mender proposes remedies for what a diagnosis has found. Its methods are named for what
// the remedy does, and return none where no safe one is known.
//
// None is proposed that could destroy data: turning fencing off, ignoring quorum,
// setting a promotion score, or freeing a resource from what it must run with. Commands
// are in an order that leaves the cluster no worse if they stop halfway.
type mender struct{ *diagnosis }

func (d *diagnosis) mender() mender { return mender{d} }

// remedy is an [Edit] that has yet to be tried, as a change to the configuration
// or as events.
type remedy struct {
	Edit
	cost   cost
	change func(*model.Cluster) *model.Cluster
	events []model.Event
}

// cost is how reluctant an administrator would be to make a change.
type cost int

const (
	// mending undoes a slip or a leftover.
	mending cost = 2
	// routine is what is done to a cluster every day.
	routine cost = 3
	// drastic goes against what the configuration evidently means.
	drastic cost = 7
)

func propose(c cost, format string, args ...any) remedy {
	return remedy{Edit: Edit{Description: fmt.Sprintf(format, args...)}, cost: c}
}

// commands are what does one job: with pcs, and with the crm shell.
type commands struct{ pcs, crm []string }

// native returns the commands of both shells, which are given without their names.
func native(pcs, crm []string) commands {
	return commands{[]string{flagtext.Quote(append([]string{"pcs"}, pcs...)...)}, []string{flagtext.Quote(append([]string{"crm"}, crm...)...)}}
}

// tool returns a command that serves under either shell.
func tool(words ...string) commands {
	line := []string{flagtext.Quote(words...)}
	return commands{line, line}
}

func words(all ...string) []string { return all }

// cibadmin returns the command that creates or modifies one element, whose attributes
// are given as names and values in turn. Neither shell can change a constraint in place.
func cibadmin(verb, scope, element string, attributes ...string) commands {
	var text strings.Builder
	text.WriteString("<" + element)
	for pair := range slices.Chunk(attributes, 2) {
		text.WriteString(" " + pair[0] + `="`)
		_ = xml.EscapeText(&text, []byte(pair[1])) // a builder does not fail
		text.WriteString(`"`)
	}
	return tool("cibadmin", "--"+verb, "--scope", scope, "--xml-text", text.String()+"/>")
}

func (c commands) then(next commands) commands {
	return commands{slices.Concat(c.pcs, next.pcs), slices.Concat(c.crm, next.crm)}
}

func (r remedy) typed(c commands) remedy {
	r.Pcs, r.Crm = slices.Concat(r.Pcs, c.pcs), slices.Concat(r.Crm, c.crm)
	return r
}

func (r remedy) by(change func(*model.Cluster) *model.Cluster) remedy {
	r.change = change
	return r
}

// byPrimitive is like by, for a change to one primitive.
func (r remedy) byPrimitive(id string, change func(*model.Primitive)) remedy {
	return r.by(func(c *model.Cluster) *model.Cluster {
		return edit.Resource(c, id, func(resource model.Resource) {
			if p, ok := resource.(*model.Primitive); ok {
				change(p)
			}
		})
	})
}

func (r remedy) as(events ...model.Event) remedy {
	r.events = append(slices.Clip(r.events), events...)
	return r
}

// offered returns the remedy, unless no command does it.
func (r remedy) offered() []remedy {
	if len(r.Pcs) == 0 {
		return nil
	}
	return []remedy{r}
}

// costing returns some remedies at another cost.
func costing(c cost, remedies []remedy) []remedy {
	for i := range remedies {
		remedies[i].cost = c
	}
	return remedies
}
