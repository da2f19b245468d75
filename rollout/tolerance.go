package rollout

import (
	"fmt"
	"math"
	"sort"
	"strconv"
)

// fraction is the share of failures that max_fail_percentage is compared with.
type fraction struct{ part, of int }

// failures returns the worst share that a batch shows when some of its hosts fail. If
// it shrinks, that is at the hidden step which ends each section, and has one result.
func failures(count, size int, shrinking bool) fraction {
	if shrinking && count < size {
		return fraction{count, 1}
	}
	return fraction{count, size}
}

// exceeds makes Ansible's comparison, with the same roundings.
func (f fraction) exceeds(percentage float64) bool {
	return float64(f.part)/float64(f.of) > percentage/100
}

func (f fraction) percent() float64 { return 100 * float64(f.part) / float64(f.of) }

// compare spells the comparison out: "1 of 4 failed = 25%, not above 30%".
func (f fraction) compare(percentage float64) string {
	verdict := "not above"
	if f.exceeds(percentage) {
		verdict = "above"
	}
	// Show as many decimals as it takes for the figures to bear the verdict out.
	shown := f.percent()
	for scale := 10.0; scale <= 1e9; scale *= 10 {
		if rounded := math.Round(f.percent()*scale) / scale; (rounded > percentage) == f.exceeds(percentage) {
			shown = rounded
			break
		}
	}
	return fmt.Sprintf("%d of %d failed = %s%%, %s %s%%", f.part, f.of, decimal(shown), verdict, decimal(percentage))
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// tolerated returns the most failures that a batch survives under a percentage.
// No percentage lets a whole batch fail.
func tolerated(size int, percentage float64, shrinking bool) int {
	return sort.Search(size-1, func(count int) bool { return failures(count+1, size, shrinking).exceeds(percentage) })
}

// percentageFor returns the lowest percentage, with the fewest decimals, under
// which a batch survives count failures and no more.
func percentageFor(count, size int, shrinking bool) (float64, bool) {
	share := failures(count, size, shrinking)
	for scale := 1.0; count >= 0 && count < size && scale <= 1e9; scale *= 10 {
		// Rounding may spoil the exact value, and then the next one up serves.
		lowest := math.Floor(share.percent() * scale)
		for _, percentage := range []float64{lowest / scale, (lowest + 1) / scale} {
			if tolerated(size, percentage, shrinking) == count {
				return percentage, true
			}
		}
	}
	return 0, false
}

// Advice is the max_fail_percentage for a play's batches of one size.
type Advice struct {
	// Play is an index into [Result.Plays].
	Play     int `json:"play"`
	Size     int `json:"size"`
	Failures int `json:"failures"`
	// Percentage is nil if none will do: the failures would take the whole batch,
	// or every task of the play is fatal.
	Percentage *float64 `json:"max_fail_percentage"`
}

// Tolerate returns, for each play and size of batch, the max_fail_percentage that
// survives the given number of failures in a batch and no more. It allows for
// [Options.ShrinkingBatch].
func (r *Result) Tolerate(failures int) []Advice {
	if r == nil {
		return nil
	}
	advice := []Advice{}
	for i, play := range r.Plays {
		for _, tolerance := range play.Tolerances {
			a := Advice{Play: i, Size: tolerance.Size, Failures: failures}
			if percentage, ok := percentageFor(failures, tolerance.Size, r.options.ShrinkingBatch); ok && (failures == 0 || !play.allFatal) {
				a.Percentage = &percentage
			}
			advice = append(advice, a)
		}
	}
	return advice
}
