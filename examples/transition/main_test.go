package main

import "log"

func Example() {
	if err := run("../clusters/database.xml", "db2"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1. disk:0 cancel on db1, disk:0 notify on db1, reports stop on witness, stonith on db2
	// 2. disk:0 notify on db1
	// 3. disk:0 notify on db1
	// 4. disk:0 notify on db1
	// 5. disk:0 notify on db1
	// 6. disk:0 promote on db1
	// 7. disk:0 notify on db1
	// 8. disk:0 monitor on db1, filesystem start on db1
	// 9. address start on db1
	// 10. address monitor on db1, postgres start on db1
	// 11. postgres monitor on db1, reports start on witness
	// 12. reports monitor on witness
}
