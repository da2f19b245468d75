package inventory

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// maxEntry keeps a range from multiplying a huge name. DNS allows 253 bytes.
	maxEntry = 1024
)

// withoutPort turns "db1:22" into "db1" and "[::1]:22" into "::1".
func withoutPort(entry string) string {
	colon := strings.LastIndexByte(entry, ':')
	if colon <= 0 || !isDigits(entry[colon+1:]) {
		return entry
	}
	if _, err := netip.ParseAddrPort(entry); err == nil {
		return strings.Trim(entry[:colon], "[]")
	}
	// Any other colon outside a range makes this an IPv6 address.
	inRange := false
	for _, r := range entry[:colon] {
		inRange = r == '[' || inRange && r != ']'
		if r == ':' && !inRange {
			return entry
		}
	}
	return entry[:colon]
}

func isDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

// expand returns the names that an entry with ranges stands for. The leftmost
// range changes slowest.
func expand(entry string) ([]string, error) {
	if len(entry) > maxEntry {
		return nil, fmt.Errorf("longer than the limit of %d bytes", maxEntry)
	}
	head, rest, opened := strings.Cut(entry, "[")
	bounds, tail, closed := strings.Cut(rest, "]")
	switch {
	case strings.Contains(head, "]"):
		return nil, errors.New(`"]" without "["`)
	case !opened:
		return []string{entry}, nil
	case !closed:
		return nil, errors.New(`"[" is not closed`)
	}
	items, err := expandRange(bounds)
	if err != nil {
		return nil, err
	}
	tails, err := expand(tail)
	if err != nil {
		return nil, err
	}
	if len(items) > MaxHosts/len(tails) {
		return nil, errTooManyHosts()
	}
	names := make([]string, 0, len(items)*len(tails))
	for _, item := range items {
		for _, tail := range tails {
			names = append(names, head+item+tail)
		}
	}
	return names, nil
}

// expandRange reads "first:last" or "first:last:step".
func expandRange(bounds string) ([]string, error) {
	parts := strings.Split(bounds, ":")
	if len(parts) < 2 || len(parts) > 3 {
		return nil, errors.New("a range is written [first:last] or [first:last:step]")
	}
	step := 1
	if len(parts) == 3 {
		var err error
		step, err = strconv.Atoi(parts[2])
		if err != nil || step < 1 {
			return nil, errors.New("the step of a range must be a whole number above 0")
		}
	}
	first, last, format, err := rangeEnds(parts[0], parts[1])
	switch {
	case err != nil:
		return nil, err
	case first > last:
		return nil, errors.New("the range ends before it starts")
	case (last-first)/step >= MaxHosts:
		return nil, errTooManyHosts()
	}
	items := make([]string, (last-first)/step+1)
	for i := range items {
		items[i] = format(first + i*step)
	}
	return items, nil
}

// rangeEnds numbers the two ends of a range, and says how to write a member.
func rangeEnds(from, to string) (first, last int, format func(int) string, err error) {
	first, last = strings.Index(letters, from), strings.Index(letters, to)
	if len(from) == 1 && len(to) == 1 && first >= 0 && last >= 0 {
		return first, last, func(i int) string { return letters[i : i+1] }, nil
	}
	if from == "" {
		from = "0"
	}
	if !isDigits(from) || !isDigits(to) {
		return 0, 0, nil, errors.New("a range runs between two numbers or two letters")
	}
	width := 0
	if len(from) > 1 && from[0] == '0' {
		width = len(from)
		if len(to) != width {
			return 0, 0, nil, errors.New("with a leading zero, both ends of a range need the same number of digits")
		}
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if firstErr != nil || lastErr != nil {
		return 0, 0, nil, errors.New("a number in the range is beyond the limit of 64 bits")
	}
	return first, last, func(i int) string { return fmt.Sprintf("%0*d", width, i) }, nil
}
