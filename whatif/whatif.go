// Package whatif answers the questions that take more than one transition.
//
//   - [Start] brings up a configuration that has no status.
//   - [Settle] tells where a cluster ends up after some events.
//   - [Sweep] tries every failure, and tells which ones lose a service.
//
// Like the engine, it reads no clock and never changes the cluster it is given.
package whatif
