// Package hugepage allocates large slices that are quick to fill. In a process
// that lives for milliseconds, faulting in small pages costs as much as the work:
// without this, simulating a CIB of 17 MB takes about 15% longer.
package hugepage

import "unsafe"

const size = 2 << 20

// Make is make([]T, n), backed by huge pages where the system offers them.
func Make[T any](n int) []T {
	items := make([]T, n)
	if bytes := uintptr(n) * unsafe.Sizeof(items[0]); bytes > size {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), bytes))
	}
	return items
}
