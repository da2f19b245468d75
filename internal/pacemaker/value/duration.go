package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// Duration reads a time such as "10", "10s" or "5min". The unit is recognised
// by its first letters, and a fraction is dropped.
func Duration(text string) (model.Millis, bool) {
	n, rest, _, ok := leadingInt(text)
	if !ok || n < 0 {
		return 0, false
	}
	unit := strings.ToLower(strings.TrimLeft(strings.TrimLeft(rest, "0123456789."), space))
	var factor int64
	switch {
	case unit == "", unit[0] == 's':
		factor = 1000
	case strings.HasPrefix(unit, "ms"):
		factor = 1
	case strings.HasPrefix(unit, "us"):
		return model.Millis(n / 1000), true
	case unit[0] == 'm':
		factor = 60_000
	case unit[0] == 'h':
		factor = 3_600_000
	default:
		return 0, false
	}
	if n > math.MaxInt64/factor {
		return math.MaxInt64, true
	}
	return model.Millis(n * factor), true
}

// Interval reads a duration or an ISO 8601 period. No text at all is zero.
func Interval(text string) (model.Millis, bool) {
	if text == "" {
		return 0, true
	}
	if text[0] == 'P' {
		seconds, ok := period(text[1:])
		return model.Millis(min(seconds, math.MaxUint32/1000) * 1000), ok
	}
	ms, ok := Duration(text)
	return min(ms, math.MaxUint32), ok
}

// period returns the seconds of an ISO 8601 period. Pacemaker counts its years
// and days from one, as if they were a date, so "P1D" is no time at all.
func period(text string) (int64, bool) {
	if end := strings.IndexAny(text, space+"/"); end >= 0 {
		text = text[:end]
	}
	var years, months, days, seconds int64
	inTime := false
	for text != "" {
		if text[0] == 'T' {
			inTime, text = true, text[1:]
			continue
		}
		n, rest, _, ok := leadingInt(text)
		if !ok || rest == "" || n != int64(int32(n)) {
			return 0, false
		}
		switch unit := rest[0]; {
		case unit == 'Y':
			years = n
		case unit == 'M' && !inTime:
			months = n
		case unit == 'W':
			days += 7 * n
		case unit == 'D':
			days += n
		case unit == 'H':
			seconds += 3600 * n
		case unit == 'M':
			seconds += 60 * n
		case unit == 'S':
			seconds += n
		default:
			return 0, false
		}
		text = rest[1:]
	}
	if years == 0 && months == 0 && days == 0 && seconds == 0 {
		return 0, false
	}
	years = max(years-1, 0)
	days = 365*years + years/4 - years/100 + years/400 + 30*max(months, 0) + max(days-1, 0)
	seconds += 86400 * days
	if seconds < 0 {
		return 0, false
	}
	return seconds, true
}

// Seconds rounds to the nearest second, but never down to none.
func Seconds(ms model.Millis) int64 {
	if ms == 0 {
		return 0
	}
	return max((int64(ms)+500)/1000, 1)
}

// ReadableInterval writes an interval as Pacemaker's messages do: "1m30s".
func ReadableInterval(ms model.Millis) string {
	if ms == 0 {
		return "0s"
	}
	text, rest := "", int64(ms)
	for _, unit := range []struct {
		ms     int64
		suffix string
	}{{86_400_000, "d"}, {3_600_000, "h"}, {60_000, "m"}} {
		if rest >= unit.ms {
			text += strconv.FormatInt(rest/unit.ms, 10) + unit.suffix
			rest %= unit.ms
		}
	}
	switch {
	case rest == 0:
		return text
	case rest < 1000:
		return text + strconv.FormatInt(rest, 10) + "ms"
	case rest%1000 == 0:
		return text + strconv.FormatInt(rest/1000, 10) + "s"
	}
	return text + strconv.FormatFloat(float64(rest)/1000, 'f', 3, 64) + "s"
}
