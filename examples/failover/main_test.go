package main

func Example() {
	main()
	// Output:
	// db starts on node1
	// Fence (reboot) node1 'peer is no longer part of the cluster'
	// Move fence (node1 -> node2)
	// Move db (node1 -> node2)
	// Move ip (node1 -> node2)
}
