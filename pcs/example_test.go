package pcs_test

import (
	"fmt"

	"github.com/pacesim/pacesim/pcs"
)

func ExampleParse() {
	cluster, err := pcs.Parse("setup.sh", `
pcs cluster setup demo alpha beta
pcs resource create ip IPaddr2 ip=192.0.2.10 --group web
pcs constraint location web prefers alpha=50`)
	if err != nil {
		panic(err)
	}
	id := cluster.Constraints[0].ConstraintID()
	fmt.Println(id, "is from", cluster.Source.Locate(id))
	// Output: location-web-alpha-50 is from setup.sh:4
}
