package main

func Example() {
	main()
	// Output:
	// vms
	// - spreading: 0 lost, up to 12 hit by one failure, fullest node01 (62% of cpu)
	// - packing: 0 lost, up to 28 hit by one failure, fullest node01 (100% of memory)
	// First, when the cluster starts, vm1 is on node02 under spreading, and on node01 under packing.
	// stacks
	// - spreading: 0 lost, up to 17 hit by one failure, fullest node03 (23 resources)
	// - packing: 0 lost, up to 17 hit by one failure, fullest node01 (26 resources)
	// First, when node01 fails, db1:0 is on node03 under spreading, and on node02 under packing.
}
