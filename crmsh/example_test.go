package crmsh_test

import (
	"fmt"
	"os"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
)

func ExampleParse() {
	cluster, err := crmsh.Parse("web.crm", `node alpha
primitive ip IPaddr2 params ip=192.0.2.10
location home ip 50: alpha`)
	if err != nil {
		panic(err)
	}
	id := cluster.Constraints[0].ConstraintID()
	fmt.Println(id, "is from", cluster.Source.Locate(id))
	// Output: home is from web.crm:3
}

func ExampleWrite() {
	warnings, err := crmsh.Write(os.Stdout, &model.Cluster{
		Nodes:       []model.Node{{Name: "alpha"}},
		Resources:   []model.Resource{&model.Primitive{ID: "web", Agent: model.Systemd("nginx")}},
		Constraints: []model.Constraint{&model.Location{ID: "home", Resource: "web", Node: "alpha", Score: 50}},
	})
	fmt.Println(warnings, err)
	// Output:
	// node alpha
	// primitive web systemd:nginx
	// location home web 50: alpha
	// [] <nil>
}
