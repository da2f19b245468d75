package main

func Example() {
	main()
	// Output:
	// vms: 28 changes
	// stacks: 34 changes
	// chains: 40 changes
	// remotes: 3 changes
}
