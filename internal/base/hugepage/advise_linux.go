package hugepage

import (
	"os"
	"syscall"
	"unsafe"
)

func advise(memory []byte) {
	toPage := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(memory[toPage:], syscall.MADV_HUGEPAGE) // a refusal only costs time
}
