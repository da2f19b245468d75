package synth

import (
	"fmt"
	"slices"

	"github.com/pacesim/pacesim/model"
)

func (b *builder) vms(spec Spec) {
	b.begin(spec.Nodes, model.PlacementStrategy(model.BalancedStrategy))
	everywhere := make([]int, spec.Nodes)
	for n := range everywhere {
		everywhere[n] = n
	}
	storage := &model.Group{ID: "storage"}
	for _, id := range []string{"locks", "volumes", "images"} {
		storage.Members = append(storage.Members, *b.service(id, everywhere...))
	}
	b.add(&model.Clone{ID: "storage-clone", Meta: model.Set(model.Interleave(true)), Of: storage})

	home := b.rota(spec.Nodes)
	cpus, memories := make([]int, spec.Nodes), make([]int, spec.Nodes)
	for i := range spec.Resources {
		n, cpu, memory := home(i), 1<<b.random.IntN(3), 1024<<b.random.IntN(4)
		cpus[n] += cpu
		memories[n] += memory
		vm := b.service(numbered("vm", i), n)
		vm.Meta, vm.Utilization = model.Set(model.AllowMigrate(true)), size(cpu, memory)
		b.add(vm)
		b.follow(vm.ID, "storage-clone")
	}
	// Any node has room for the machines of any other, beside its own.
	cpu, memory := 2*slices.Max(cpus), 2*slices.Max(memories)
	for n := range b.cluster.Nodes {
		b.cluster.Nodes[n].Utilization = size(cpu, memory)
	}
}

func size(cpu, memory int) model.Sets {
	return model.Set(model.Amount("cpu", cpu), model.Amount("memory", memory))
}

func (b *builder) stacks(spec Spec) {
	const stackSize = 5
	b.begin(spec.Nodes)
	home := b.rota(spec.Nodes)
	scores := make([][]model.Attr, spec.Nodes)
	for i := range (spec.Resources + stackSize - 1) / stackSize {
		id, primary := numbered("db", i), home(i)
		nodes := []int{primary}
		scores[primary] = append(scores[primary], model.PromotionScore(id, 1000))
		if spec.Nodes > 1 {
			replica := (primary + 1 + b.random.IntN(spec.Nodes-1)) % spec.Nodes
			nodes = append(nodes, replica)
			scores[replica] = append(scores[replica], model.PromotionScore(id, 100))
		}
		database := &model.Clone{
			ID:   id + "-clone",
			Meta: model.Set(model.Promotable(true), model.CloneMax(len(nodes)), model.Pair("notify", "true")),
			Of:   b.primitive(placement{id: id, agent: model.OCF("pacemaker", "Stateful"), nodes: nodes, promoted: true}),
		}
		site := &model.Group{ID: numbered("site", i)}
		for _, part := range [stackSize - 1]string{"files", "vip", "app", "proxy"} {
			site.Members = append(site.Members, *b.service(numbered(part, i), primary))
		}
		b.add(database, site)
		with, after := b.follow(site.ID, database.ID)
		with.WithRole, after.FirstAction, after.ThenAction = model.Promoted, model.Promote, model.Start
	}
	for n, attributes := range scores {
		if len(attributes) > 0 {
			b.cluster.Nodes[n].Attributes = model.Set(attributes...)
		}
	}
}

func (b *builder) chains(spec Spec) {
	const length = 20
	b.begin(spec.Nodes)
	home := b.rota(spec.Nodes)
	link := func(i int) string { return fmt.Sprintf("chain%d-%d", i/length+1, i%length+1) }
	for i := range spec.Resources {
		b.add(b.service(link(i), home(i/length)))
		switch {
		case i%length > 0:
			b.follow(link(i), link(i-1))
		case i > 0:
			b.constrain(&model.Colocation{ID: link(i) + "-apart", Resource: link(i), With: link(i - length), Score: -50})
		}
	}
}

func (b *builder) remotes(spec Spec) {
	const hosts = 3
	b.begin(hosts)
	for i := range spec.Nodes {
		name := fmt.Sprintf("remote%03d", i+1)
		b.cluster.Nodes = append(b.cluster.Nodes, model.Node{Name: name, ID: name, Remote: true})
		b.add(b.primitive(placement{id: name, agent: model.OCF("pacemaker", "remote"), nodes: []int{i % hosts}, clusterOnly: true}))
	}
	home := b.rota(spec.Nodes)
	for i := range spec.Resources {
		id, n := numbered("service", i), hosts+home(i)
		b.add(b.service(id, n))
		b.constrain(&model.Location{ID: id + "-home", Resource: id, Node: b.cluster.Nodes[n].Name, Score: 50})
	}
}
