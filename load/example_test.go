package load_test

import (
	"fmt"
	"strings"

	"github.com/pacesim/pacesim/load"
)

func ExampleReader() {
	cluster, format, err := load.Reader(strings.NewReader("node alpha\nprimitive web apache\n"), "posted")
	if err != nil {
		panic(err)
	}
	fmt.Println(format, cluster.Nodes[0].Name, cluster.Resources[0].ResourceID())
	// Output: crm alpha web
}
