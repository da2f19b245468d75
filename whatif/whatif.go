// Package whatif tells what a real cluster will do: with its quorum, its fencing and its
// agents, and over as many transitions as it takes. Package pengine gives just one, as
// crm_simulate does.
//
// [Open] returns a [Live] cluster, an immutable value that can be asked any number of
// questions:
//
//	cluster, err := whatif.Open(ctx, configuration, whatif.Options{})
//	after, err := cluster.Apply(ctx, model.NodeFail{Node: "node1"})
//	for _, effect := range after.Effects {
//		fmt.Println(effect, effect.Outage) // db moved (node1 -> node2) 15 s, at worst 90 s
//	}
//
// [Settle], [Start], [Sweep] and [Diff] each open a cluster to ask it one. [History] tells
// what a cluster did, from the files that it saved.
package whatif
