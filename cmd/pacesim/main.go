// Pacesim tells what a Pacemaker cluster will do, and why.
//
// Run "pacesim help" for its commands. Under the name crm_simulate it acts as
// "pacesim simulate".
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/pacesim/pacesim/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		postponeCollection()
	}
	os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// postponeCollection lets the heap reach 64 MB, not 4, before garbage is first
// collected. Most runs end sooner. Those that go on return to the usual pace,
// so that large clusters need no more memory than they otherwise would.
func postponeCollection() {
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
