package main

func Example() {
	main()
	// Output:
	// 1 [Move web (node1 -> node2)] aborted
	// 2 [Recover web (node2 -> node3)] completed
	// net: [web moved (node1 -> node3)]
}
