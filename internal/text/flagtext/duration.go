package flagtext

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Duration reads a length of time: a number with one of Pacemaker's units
// or with "d" for days, or a duration as Go writes one. Spaces do not matter.
func Duration(text string) (time.Duration, error) {
	text = strings.NewReplacer(" ", "", "sec", "s", "min", "m", "hr", "h").Replace(text)
	number, unit := text, time.Second
	if days, ok := strings.CutSuffix(text, "d"); ok {
		number, unit = days, 24*time.Hour
	}
	if n, err := strconv.ParseInt(number, 10, 64); err == nil && n >= 0 && n <= math.MaxInt64/int64(unit) {
		return time.Duration(n) * unit, nil
	}
	if while, err := time.ParseDuration(text); err == nil && while >= 0 {
		return while, nil
	}
	return 0, errors.New("give a length of time such as 90s, 10min, 1h30m or 2d")
}
