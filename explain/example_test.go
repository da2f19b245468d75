package explain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// forgottenBan returns an explainer for a web server whose address was once moved by hand.
func forgottenBan() *explain.Explainer {
	engine, err := pengine.New(&model.Cluster{
		Options: model.Set(model.Fencing(false)),
		Nodes:   []model.Node{{Name: "node1"}, {Name: "node2", Attributes: model.Set(model.Pair("standby", "on"))}},
		Resources: []model.Resource{
			&model.Primitive{ID: "ip", Agent: model.OCF("heartbeat", "IPaddr2")},
			&model.Primitive{ID: "web", Agent: model.Systemd("nginx")},
		},
		Constraints: []model.Constraint{
			&model.Colocation{ID: "web-with-ip", Resource: "web", With: "ip", Score: model.Infinity},
			&model.Location{ID: "cli-ban-ip-on-node1", Resource: "ip", Node: "node1", Score: -model.Infinity},
		},
	}, pengine.WithTrace())
	if err != nil {
		log.Fatal(err)
	}
	result, err := engine.Simulate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	why, err := explain.New(result)
	if err != nil {
		log.Fatal(err)
	}
	return why
}

func ExampleExplainer_Resource() {
	answer, err := forgottenBan().Resource("web")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Summary)
	for _, cause := range answer.Causes {
		fmt.Println(cause.Kind, cause.Nodes)
	}
	// Output:
	// web is stopped because location cli-ban-ip-on-node1 bans ip from node1, and node2 is in standby.
	// location [node1]
	// node-attribute [node2]
}

func ExampleExplainer_Score() {
	score, err := forgottenBan().Score("web", "node1")
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range score.Contributions {
		fmt.Println(c.Amount, c.Text)
	}
	// Output: -INFINITY web must run with ip (colocation web-with-ip)
}

func ExampleExplainer_Fix() {
	why := forgottenBan()
	fix, err := why.Fix(context.Background(), why.Overview())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fix.Edits[0].Pcs[0], "#", fix.Effect)
	// Output: pcs constraint delete cli-ban-ip-on-node1 # starts ip and 1 more
}
