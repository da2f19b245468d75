package main

func Example() {
	main()
	// Output:
	// if big1 fails, lost: [wiki]
	// if big2 fails, lost: [wiki]
	// if small fails, lost: []
	// survives every failure: false
}
