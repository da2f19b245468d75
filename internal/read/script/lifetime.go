package script

import (
	"strconv"
	"time"

	"github.com/pacesim/pacesim/internal/pacemaker/rule"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/pasted"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

const amount = `(\d{1,9})`

var period = pasted.NewPattern(`^P?(?:` + amount + `Y)?(?:` + amount + `M)?(?:` + amount + `W)?(?:` + amount + `D)?` +
	`(?:T(?:` + amount + `H)?(?:` + amount + `M)?(?:` + amount + `S)?)?$`)

// IsLifetime tells a lifetime from the name of a node.
func IsLifetime(text string) bool {
	return len(text) > len("PT") && text[0] == 'P' && period.Matches(text)
}

// expiry returns when a lifetime such as "PT1H" ends, if it begins now.
func expiry(lifetime string, now time.Time) (end time.Time, valid bool) {
	match := period.Find(lifetime)
	if match == nil {
		return end, false
	}
	var n [7]int
	for i := range n {
		n[i], _ = strconv.Atoi(match[i+1]) // a part that is left out is zero
	}
	t := now.UTC()
	end = time.Date(t.Year()+n[0], t.Month()+time.Month(n[1]), t.Day()+7*n[2]+n[3], t.Hour()+n[4], t.Minute()+n[5], t.Second()+n[6], 0, time.UTC)
	const lastYear = 9999
	return end, end.After(now) && end.Year() <= lastYear
}

// Expire rewrites the location that a move or a ban leaves as crm_resource does for one
// with a lifetime, which counts from now.
func (t *Text) Expire(l *model.Location, lifetime string, at Place, now time.Time) error {
	end, valid := expiry(lifetime, now)
	if !valid {
		return t.Errorf(at, "%.40q is not a lifetime, such as PT30M for half an hour or P1D for a day", lifetime)
	}
	date := end.Format(time.DateTime) + "Z"
	whole, node, until := vocab.LifetimeIDs(l.ID)
	l.Rule = &model.Rule{ID: whole, Score: l.Score, Op: model.And, Conditions: []model.Condition{
		&model.Expression{ID: node, Attribute: "#uname", Op: model.Eq, Value: l.Node, Type: model.AsString},
		&model.DateExpression{ID: until, Op: model.BeforeEnd, End: date},
	}}
	l.Node, l.Score = "", 0
	t.Assumef(model.AssumedTime, []string{l.Resource}, "the command on line %d is given now, so that its lifetime ends on %s", at.Line(), date)
	return nil
}

// HasExpired reports whether the lifetime of a move or ban is over.
func HasExpired(l *model.Location, now time.Time) bool {
	return rule.Any(l.Rule, func(c model.Condition) bool {
		e, ok := c.(*model.DateExpression)
		if !ok {
			return false
		}
		end, valid := value.Date(e.End, now)
		return valid && end.Before(now)
	})
}
