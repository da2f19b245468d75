package playbook

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Size is the size of a batch: a number of hosts, or a percentage of them.
type Size struct {
	Number  int
	Percent bool
}

// ParseSize reads "4" or "25%".
func ParseSize(text string) (Size, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	// Out of range, ParseInt gives the nearest value, which means the same here.
	number, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 32)
	if errors.Is(err, strconv.ErrSyntax) {
		return Size{}, fmt.Errorf("serial must be a whole number or a whole percentage, not %.60q", text)
	}
	return Size{int(number), percent}, nil
}

// String returns the size as a playbook has it.
func (s Size) String() string {
	if s.Percent {
		return strconv.Itoa(s.Number) + "%"
	}
	return strconv.Itoa(s.Number)
}

// of applies the size to a selection. Ansible divides first and truncates last,
// in floating point, so that 58% of 50 is 28.
func (s Size) of(total int) int {
	if !s.Percent {
		return s.Number
	}
	if hosts := int(min(float64(s.Number)/100, 1) * float64(total)); hosts != 0 {
		return hosts
	}
	return 1
}

// Serial lists the sizes of a play's batches. The last one repeats.
type Serial []Size

// Cut returns the size of each batch for a selection of total hosts.
func (s Serial) Cut(total int) []int {
	var sizes []int
	for left := total; left > 0; {
		size := left
		if len(s) > 0 {
			if wanted := s[min(len(sizes), len(s)-1)].of(total); wanted > 0 {
				size = min(wanted, left)
			}
		}
		sizes, left = append(sizes, size), left-size
	}
	return sizes
}

// String returns the sizes with commas between them.
func (s Serial) String() string {
	texts := make([]string, len(s))
	for i, size := range s {
		texts[i] = size.String()
	}
	return strings.Join(texts, ", ")
}
