// Package whatif answers the questions that take more than one transition.
//
//   - [Start] brings up a configuration that has no status.
//   - [Settle] tells where a cluster ends up after some events.
//   - [Sweep] tries every failure, and tells which ones lose a service.
//   - [Diff] tells what a change of configuration would restart, move or stop.
//   - [History] tells the story of the inputs that a cluster has saved.
//
// Their results encode as the JSON that the command prints.
//
// Like the engine, it reads no clock and never changes the cluster it is given.
package whatif
