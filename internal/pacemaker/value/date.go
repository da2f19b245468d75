package value

import (
	"strconv"
	"strings"
	"time"
)

// Date reads an ISO 8601 date in calendar, ordinal or week form, with an
// optional time. A date alone is midnight UTC. A time without an offset takes
// that of now, and a time alone takes its date too.
func Date(text string, now time.Time) (time.Time, bool) {
	if strings.HasPrefix(text, "T") || len(text) > 2 && text[2] == ':' {
		year, month, day := now.Date()
		return at(time.Date(year, month, day, 0, 0, 0, 0, time.UTC), strings.TrimPrefix(text, "T"), now)
	}
	if word := text[:strings.IndexAny(text+" ", " /")]; strings.EqualFold(word, "epoch") {
		return time.Unix(0, 0).UTC(), true
	}
	rest := strings.TrimLeft(text, "0123456789-W")
	day, ok := calendarDay(text[:len(text)-len(rest)])
	if !ok || rest == "" || rest[0] != 'T' && rest[0] != ' ' {
		return day, ok
	}
	return at(day, rest[1:], now)
}

// calendarDay returns midnight UTC of a date.
func calendarDay(text string) (time.Time, bool) {
	parts := strings.Split(text, "-")
	if len(parts) == 1 && len(text) >= 7 {
		parts = []string{text[:4], text[4:6], text[6:min(len(text), 8)]}
	}
	number := func(i int) int {
		if i >= len(parts) {
			return -1
		}
		n, err := strconv.Atoi(strings.TrimPrefix(parts[i], "W"))
		if err != nil {
			return -1
		}
		return n
	}
	year, second, third := number(0), number(1), number(2)
	if year < 1 || second < 1 {
		return time.Time{}, false
	}
	switch {
	case parts[1][0] == 'W':
		// The fourth of January is always in the first week.
		anchor := time.Date(year, 1, 4, 0, 0, 0, 0, time.UTC)
		monday := anchor.AddDate(0, 0, 7*(second-1)-(int(anchor.Weekday())+6)%7)
		weekYear, _ := monday.ISOWeek()
		return monday.AddDate(0, 0, third-1), weekYear == year && 1 <= third && third <= 7
	case third >= 0:
		day := time.Date(year, time.Month(second), third, 0, 0, 0, 0, time.UTC)
		return day, int(day.Month()) == second && day.Day() == third
	}
	day := time.Date(year, 1, second, 0, 0, 0, 0, time.UTC)
	return day, day.Year() == year
}

// at adds a time of day, and its offset, to a date. An offset counts only after
// a space: Pacemaker 3.0.0 ignores one that is attached to the time.
func at(day time.Time, text string, now time.Time) (time.Time, bool) {
	seconds, ok := clock(text)
	if !ok && text != "" {
		return time.Time{}, false
	}
	_, offset := now.Zone()
	if strings.Contains(text, "Z") {
		offset = 0
	} else if _, zone, spaced := strings.Cut(text, " "); spaced {
		zone = strings.TrimLeft(zone, space)
		offset, _ = clock(strings.TrimLeft(zone, "+-"))
		if strings.HasPrefix(zone, "-") {
			offset = -offset
		}
	}
	zone := time.UTC
	if offset != 0 {
		zone = time.FixedZone("", offset)
	}
	return day.Add(time.Duration(seconds-offset) * time.Second).In(zone), true
}

// clock reads "h:m:s", "h:m" or "hh[mm[ss]]" as seconds.
func clock(text string) (int, bool) {
	separated := strings.HasPrefix(text[digits(text):], ":")
	var parts [3]int
	for i := range parts {
		width := digits(text)
		if !separated {
			width = min(width, 2)
		}
		n, err := strconv.Atoi(text[:width])
		if err != nil {
			if i == 0 {
				return 0, false
			}
			break
		}
		parts[i], text = n, text[width:]
		if separated {
			text = strings.TrimPrefix(text, ":")
		}
	}
	if parts != [3]int{24, 0, 0} && (parts[0] > 23 || parts[1] > 59 || parts[2] > 59) {
		return 0, false
	}
	return 3600*parts[0] + 60*parts[1] + parts[2], true
}
