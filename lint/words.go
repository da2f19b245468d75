package lint

import (
	"strconv"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// oneOf offers a choice between names.
func oneOf(names []string) string { return agree(names, "", "one of ") + list(names) }

// abridge drops the repeats from a list, and cuts a long one short.
func abridge(items []string) []string { return prose.Shorten(prose.Distinct(items), 11) }

func list(names []string) string { return prose.And(abridge(names)) }

// agree returns the form of a word that goes with the list of names.
func agree(names []string, one, several string) string {
	return prose.Agree(len(prose.Distinct(names)), one, several)
}

// seconds writes a time as one would in a configuration: "90s".
func seconds(ms model.Millis) string { return strconv.FormatFloat(float64(ms)/1000, 'f', -1, 64) + "s" }
