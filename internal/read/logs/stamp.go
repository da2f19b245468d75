package logs

import (
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// Stamp is the time of a line, as far as the line gives it.
type Stamp struct {
	// Written is in UTC unless HasZone is set, and in the year 0 if the line has none.
	Written time.Time
	HasZone bool
}

// Near returns the time in the year that puts it from nine months before another time
// to three months after: logs reach back further than they go on.
func (s Stamp) Near(other time.Time) time.Time {
	if s.Written.Year() != 0 {
		return s.Written
	}
	latest := other.UTC().AddDate(0, 3, 0)
	dated := s.Written.AddDate(latest.Year(), 0, 0)
	if dated.After(latest) {
		return s.Written.AddDate(latest.Year()-1, 0, 0)
	}
	return dated
}

// lineStart matches the time, and then the host, which may come after a process ID.
var lineStart = pasted.NewPattern(`^\s*(?:([A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d(?:\.\d+)?)|` +
	`(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:[.,]\d+)?)(Z|[-+]\d\d:?\d\d)?)\s+(?:\[\d+\]\s+)?([\w.-]*)\s`)

// header takes the time and the host from a line.
func header(line string) (at Stamp, host, rest string, ok bool) {
	parts := lineStart.Find(line)
	if parts == nil {
		return Stamp{}, "", "", false
	}
	var err error
	switch {
	case parts[1] != "":
		at.Written, err = time.Parse(time.Stamp, parts[1])
	case parts[4] == "":
		at.Written, err = time.Parse(time.DateTime, parts[2]+" "+parts[3])
	default:
		at.Written, err = time.Parse(time.DateTime+"Z0700", parts[2]+" "+parts[3]+strings.ReplaceAll(parts[4], ":", ""))
		at.Written, at.HasZone = at.Written.UTC(), true
	}
	return at, parts[5], line[len(parts[0]):], err == nil
}
