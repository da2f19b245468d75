package input

import (
	"os"
	"syscall"
	"unsafe"
)

// allocate returns an empty buffer. For a large one it asks for huge pages, since
// faulting in small ones costs several times as much as reading the file.
func allocate(capacity int) []byte {
	const hugePage = 2 << 20
	buffer := make([]byte, capacity)
	if capacity >= 2*hugePage {
		toPage := -uintptr(unsafe.Pointer(&buffer[0])) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(buffer[toPage:], syscall.MADV_HUGEPAGE) // only advice
	}
	return buffer[:0]
}
