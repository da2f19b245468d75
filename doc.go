// Package pacesim is the root of a module that tells what a Pacemaker cluster
// will do, and why. It holds only the benchmarks.
//
// Start with [github.com/pacesim/pacesim/pengine], which simulates a
// [github.com/pacesim/pacesim/model.Cluster], and with
// [github.com/pacesim/pacesim/load], which reads one from a file.
package pacesim
