package model

import "strconv"

// Score is a preference. Anything at or beyond plus or minus [Infinity] is
// mandatory.
type Score int32

// Infinity means "must", and its negative "must not".
const Infinity Score = 1_000_000

// Add adds two scores as Pacemaker does: -Infinity beats everything, Infinity
// beats any finite score, and a sum that reaches either stays there. It is
// therefore not associative.
func (s Score) Add(other Score) Score {
	switch {
	case s <= -Infinity || other <= -Infinity:
		return -Infinity
	case s >= Infinity || other >= Infinity:
		return Infinity
	}
	return min(max(s+other, -Infinity), Infinity)
}

// String returns "INFINITY", "-INFINITY" or a decimal number.
func (s Score) String() string {
	switch {
	case s >= Infinity:
		return "INFINITY"
	case s <= -Infinity:
		return "-INFINITY"
	}
	return strconv.Itoa(int(s))
}
