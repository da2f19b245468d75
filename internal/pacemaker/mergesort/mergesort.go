// Package mergesort sorts exactly as Pacemaker's library does. Several of its
// comparisons are not transitive, so any other stable sort gives other results.
package mergesort

// Sort sorts items by halving them and merging, left first unless the right
// item is strictly before it.
func Sort[T any](items []T, compare func(a, b T) int) {
	switch len(items) {
	case 0, 1:
	case 2:
		if compare(items[0], items[1]) > 0 {
			items[0], items[1] = items[1], items[0]
		}
	default:
		sort(items, make([]T, len(items)/2), compare)
	}
}

func sort[T any](items, scratch []T, compare func(a, b T) int) {
	if len(items) < 2 {
		return
	}
	half := len(items) / 2
	sort(items[:half], scratch, compare)
	sort(items[half:], scratch, compare)
	left, right := scratch[:copy(scratch, items[:half])], items[half:]
	for out := 0; len(left) > 0; out++ {
		if len(right) > 0 && compare(left[0], right[0]) > 0 {
			items[out], right = right[0], right[1:]
		} else {
			items[out], left = left[0], left[1:]
		}
	}
}

// First returns the item that [Sort] would put first, in linear time. There
// must be at least one.
func First[T any](items []T, compare func(a, b T) int) T {
	if len(items) == 1 {
		return items[0]
	}
	half := len(items) / 2
	left, right := First(items[:half], compare), First(items[half:], compare)
	if compare(left, right) > 0 {
		return right
	}
	return left
}
