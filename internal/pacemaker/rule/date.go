package rule

import (
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

func (c *Context) dateHolds(e *model.DateExpression) bool {
	now := c.Now.Unix()
	switch e.Op {
	case model.AfterStart:
		start, ok := c.date(e.ID, e.Start)
		if ok && now <= start.Unix() {
			c.Findings.Recheck(start.Unix()+1, c.Now)
		}
		return ok && now > start.Unix()
	case model.BeforeEnd:
		end, ok := c.date(e.ID, e.End)
		if ok {
			c.Findings.Recheck(end.Unix(), c.Now)
		}
		return ok && now < end.Unix()
	case model.InRange:
		return c.inRange(e)
	case model.MatchesSpec:
		return e.Spec != nil && c.matches(e.ID, e.Spec)
	}
	return c.invalid(e.ID, "operation", string(e.Op))
}

func (c *Context) date(id, text string) (time.Time, bool) {
	t, ok := value.Date(text, c.Now)
	return t, ok || c.invalid(id, "date", text)
}

func (c *Context) inRange(e *model.DateExpression) bool {
	var start, end time.Time
	ok, bounded := true, e.End != "" || e.Duration != nil
	if e.Start != "" || e.End == "" {
		start, ok = c.date(e.ID, e.Start)
	}
	switch {
	case !ok:
	case e.End != "":
		end, ok = c.date(e.ID, e.End)
	case e.Duration != nil:
		end, ok = c.add(start, e.ID, e.Duration)
	}
	switch now := c.Now.Unix(); {
	case !ok:
		return false
	case e.Start != "" && now < start.Unix():
		c.Findings.Recheck(start.Unix(), c.Now)
		return false
	case bounded:
		if now > end.Unix() {
			return false
		}
		c.Findings.Recheck(end.Unix()+1, c.Now)
	}
	return true
}

// add adds a duration, largest part first. Adding years keeps the day of the
// year, not of the month; adding months stops at the month's last day.
func (c *Context) add(t time.Time, id string, d *model.Duration) (time.Time, bool) {
	var parts [7]int
	for i, text := range [...]string{d.Years, d.Months, d.Weeks, d.Days, d.Hours, d.Minutes, d.Seconds} {
		n, ok := value.Int(text)
		if text != "" && (!ok || n != int64(int32(n))) {
			return t, c.invalid(id, "duration", text)
		}
		parts[i] = int(n)
	}
	hour, minute, second := t.Clock()
	t = time.Date(t.Year()+parts[0], 1, t.YearDay(), 0, 0, 0, 0, t.Location())
	month := t.Month() + time.Month(parts[1])
	lastDay := time.Date(t.Year(), month+1, 0, 0, 0, 0, 0, t.Location()).Day()
	day := min(t.Day(), lastDay) + 7*parts[2] + parts[3]
	return time.Date(t.Year(), month, day, hour+parts[4], minute+parts[5], second+parts[6], 0, t.Location()), true
}

func (c *Context) matches(id string, spec *model.DateSpec) bool {
	now := c.Now
	weekYear, week := now.ISOWeek()
	for _, field := range [...]struct {
		text   string
		actual int
	}{
		{spec.Years, now.Year()},
		{spec.Months, int(now.Month())},
		{spec.MonthDays, now.Day()},
		{spec.Hours, now.Hour()},
		{spec.Minutes, now.Minute()},
		{spec.Seconds, now.Second()},
		{spec.YearDays, now.YearDay()},
		{spec.WeekYears, weekYear},
		{spec.Weeks, week},
		{spec.Weekdays, (int(now.Weekday())+6)%7 + 1},
	} {
		if field.text == "" {
			continue
		}
		low, high, ok := value.Range(field.text)
		if !ok {
			return c.invalid(id, "range", field.text)
		}
		if actual := int64(field.actual); actual < low || actual > high {
			return false
		}
	}
	return true
}
