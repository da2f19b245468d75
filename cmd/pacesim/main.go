// Pacesim tells what a Pacemaker cluster will do, and why.
//
// Run "pacesim help" for its commands. Under the name crm_simulate it acts as
// "pacesim simulate".
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/pacesim/pacesim/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		postponeCollection()
	}
	os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// postponeCollection lets the heap reach 64 MB, not 4, before garbage is first
// collected. Most runs end sooner.
func postponeCollection() {
	debug.SetGCPercent(1600)
	afterCollection(paceCollection)
}

// paceCollection lets a small heap grow fivefold between collections. A sweep keeps one
// cluster and discards thousands, and would spend a fifth of its time marking that one.
// A large heap has the usual pace, and needs no more memory than it otherwise would.
func paceCollection() {
	const headroom = 160 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * headroom / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(percent, 100), 400)))
	afterCollection(paceCollection)
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(do func()) { do() }, do)
}
