package cli

import (
	"encoding/binary"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for containers and Windows, which have no database of zones

	"github.com/spf13/cobra"
)

// honourTZ makes the local time zone the one that TZ names. Go takes a value that it
// does not know for UTC, and on Windows does not look at it at all.
func honourTZ(cmd *cobra.Command) {
	tz := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if tz == "" || tz == "/etc/localtime" || tz == time.Local.String() {
		return
	}
	zone, known := zoneNamed(tz)
	if !known {
		warnf(cmd, "TZ=%s names no time zone, so date rules are read in UTC; give one such as Europe/Berlin", tz)
		zone = time.UTC
	}
	time.Local = zone //nolint:reassign // this is the program's start
}

// zoneNamed understands a name such as Asia/Tokyo, and the form of POSIX, such as JST-9.
func zoneNamed(tz string) (zone *time.Location, known bool) {
	zone, err := time.LoadLocation(tz)
	if err == nil {
		return zone, true
	}
	const (
		name   = `([A-Za-z]{3,}|<[A-Za-z0-9+-]{3,}>)`
		offset = `[+-]?([01]?\d|2[0-4])(:[0-5]?\d){0,2}`
		change = `,(J?\d{1,3}|M(1[0-2]|[1-9])\.[1-5]\.[0-6])(/[+-]?\d{1,3}(:[0-5]?\d){0,2})?`
	)
	if !regexp.MustCompile(`^` + name + offset + `(` + name + `(` + offset + `)?(` + change + change + `)?)?$`).MatchString(tz) {
		return nil, false
	}
	zone, err = time.LoadLocationFromTZData(tz, zoneFileWith(tz))
	return zone, err == nil
}

// zoneFileWith returns a zone file (RFC 8536) that has nothing but a rule in the form
// of POSIX, which is the one place where the time package reads that form.
func zoneFileWith(rule string) []byte {
	block := append([]byte("TZif2"), make([]byte, 15)...)
	// No indicators, leap seconds or transitions; one type of time, with an empty name.
	for _, count := range []uint32{0, 0, 0, 0, 1, 1} {
		block = binary.BigEndian.AppendUint32(block, count)
	}
	block = append(block, make([]byte, 6+1)...)
	return slices.Concat(block, block, []byte("\n"+rule+"\n"))
}
