package cib_test

import (
	"fmt"
	"os"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

func ExampleParse() {
	_, err := cib.Parse("cib.xml", `<cib validate-with="pacemaker-4.0" admin_epoch="0" epoch="1" num_updates="0">
  <configuration>
    <crm_config/>
    <nodes><node id="1" uname="alpha"/></nodes>
    <resources><primitive id="web" class="systemd" type="nginx"/></resources>
    <constraints><rsc_location id="home" rsc="webb" node="alpha" score="50"/></constraints>
  </configuration>
</cib>`)
	fmt.Println(err)
	// Output: cib.xml:6: invalid CIB: "home": <rsc_location> has rsc="webb", but nothing has that id (did you mean "web"?)
}

func ExampleWrite() {
	err := cib.Write(os.Stdout, &model.Cluster{
		Nodes:     []model.Node{{Name: "alpha"}},
		Resources: []model.Resource{&model.Primitive{ID: "web", Agent: model.Systemd("nginx")}},
	})
	if err != nil {
		panic(err)
	}
	// Output:
	// <cib validate-with="pacemaker-4.0" epoch="0" num_updates="0" admin_epoch="0">
	//   <configuration>
	//     <crm_config/>
	//     <nodes>
	//       <node id="alpha" uname="alpha"/>
	//     </nodes>
	//     <resources>
	//       <primitive id="web" class="systemd" type="nginx"/>
	//     </resources>
	//     <constraints/>
	//   </configuration>
	//   <status/>
	// </cib>
}
