package main

import (
	"context"
	"fmt"
)

func Example() {
	fmt.Println(mayDrain(context.Background(), "../clusters/database.xml", "db2"))
	// Output:
	// filesystem moved (db2 -> db1)
	// address moved (db2 -> db1)
	// postgres moved (db2 -> db1)
	// disk moved (promoted db2 -> db1; was on db2)
	// reports restarted (started again on witness)
	// true <nil>
}

func Example_bothDatabaseNodes() {
	fmt.Println(mayDrain(context.Background(), "../clusters/database.xml", "db1", "db2"))
	// Output:
	// reports cannot start on witness because db1 and db2 are in standby, and location no-disk-on-witness bans disk-clone from witness.
	// filesystem is stopped because db1 and db2 are in standby, and location no-disk-on-witness bans disk-clone from witness.
	// address is stopped because db1 and db2 are in standby, and location no-disk-on-witness bans disk-clone from witness.
	// postgres is stopped because db1 and db2 are in standby, and location no-disk-on-witness bans disk-clone from witness.
	// disk is stopped because db1 and db2 are in standby, and location no-disk-on-witness bans disk-clone from witness.
	// fence moved (db1 -> witness)
	// false <nil>
}
