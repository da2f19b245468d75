package main

import "log"

func Example() {
	if err := run("../clusters/database.xml"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// db1 runs [fence disk:0]. Without it:
	//   Move fence (db1 -> db2)
	//   Stop disk:0 (Unpromoted db1) due to node availability
	// db2 runs [filesystem address postgres disk:1]. Without it:
	//   Restart reports (witness) due to required database running
	//   Move filesystem (db2 -> db1)
	//   Move address (db2 -> db1)
	//   Move postgres (db2 -> db1)
	//   Promote disk:0 (Unpromoted -> Promoted db1)
	//   Stop disk:1 (Promoted db2) due to node availability
	// witness runs [reports]. Without it:
	//   Move reports (witness -> db1)
}
