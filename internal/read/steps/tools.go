package steps

import (
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/model"
)

// tool is a program, other than the two shells, that acts on a cluster.
type tool struct {
	// flags lists them as "long/short", with "=" after those that take a value.
	flags string
	// acting are those of which a command that is no query has one.
	acting string
	plan   func(*Plan, *invocation) error
}

func toolTable() map[string]tool {
	const attribute = "name/n= attr-name= update/v= attr-value= delete/D delete-attr node/N= node-uname/U= lifetime/l= query/G get-value "
	return map[string]tool{
		"crm_resource": {
			"resource/r= node/N= host-uname/H= meta/m utilization/z set-parameter/p= parameter-value/v= delete-parameter/d= nvpair/i= set-name/s= " +
				"move/M ban/B clear/U un-move expired/e lifetime/u= promoted master cleanup/C refresh/R reprobe/P fail/F restart delete/D " +
				"resource-type/t= operation/n= interval/I= timeout/T= get-parameter/g= list/L locate/W why/Y wait force-stop force-start",
			"set-parameter delete-parameter move ban clear un-move cleanup refresh reprobe fail restart delete force-stop force-start",
			(*Plan).resourceTool,
		},
		"crm_attribute": {attribute + "type/t= set-name/s= id/i= utilization/z promotion/p=", "update attr-value delete delete-attr", (*Plan).attributeTool},
		"crm_standby":   {attribute + "id/i=", "update attr-value delete delete-attr", (*Plan).attributeTool},
		"attrd_updater": {"name/n= update/U= value/v= update-both/B= delete/D node/N= delay/d= query/Q", "update value update-both delete", (*Plan).attributeTool},
		"crm_failcount": {"resource/r= node/N= node-uname/U= delete/D query/G operation/n= interval/I=", "delete", (*Plan).cleanUp},
		"crm_ticket":    {"ticket/t= grant/g revoke/r standby/s activate/a info/l details/L", "grant revoke standby activate", (*Plan).ticketTool},
		"stonith_admin": {"fence/F= reboot/B= confirm/C= timeout/t= history/H= cleanup/c", "fence reboot confirm", (*Plan).fenceTool},
		"cibadmin": {
			"create/C modify/M replace/R delete/D delete-all/d erase/E patch/P allow-create/c scope/o= xpath/A= xml-text/X= xml-file/x= xml-pipe/p query/Q",
			"create modify replace delete delete-all erase patch",
			(*Plan).cibadmin,
		},
	}
}

// Tools returns the programs that [Plan.Call] reads, together with those of a shell.
func Tools(shell script.Tools) script.Tools {
	always := func([]string) bool { return true }
	all := script.Tools{"pcs": always, "crm": always, "crm_shadow": always, "systemctl": controlsServices}
	for name, t := range toolTable() {
		all[name] = func(args []string) bool {
			in, err := t.parse(args)
			return err != nil || in.has(t.acting)
		}
	}
	maps.Copy(all, shell)
	return all
}

// invocation is a call of a tool, with its flags sorted out.
type invocation struct {
	Command
	call  *script.Call
	flags *pflag.FlagSet
}

func (t tool) parse(args []string) (*invocation, error) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for spec := range strings.FieldsSeq(t.flags + " force/f quiet/q verbose/V help version") {
		spec, takesValue := strings.CutSuffix(spec, "=")
		long, short, _ := strings.Cut(spec, "/")
		if takesValue {
			flags.StringP(long, short, "", "")
		} else {
			flags.BoolP(long, short, false, "")
		}
	}
	return &invocation{flags: flags}, flags.Parse(args)
}

// has reports whether any of the blank-separated flags was given.
func (in *invocation) has(names string) bool {
	return slices.ContainsFunc(strings.Fields(names), in.flags.Changed)
}

// get returns the value of the first of the blank-separated flags that was given.
func (in *invocation) get(names string) string {
	for name := range strings.FieldsSeq(names) {
		if in.flags.Changed(name) {
			return in.flags.Lookup(name).Value.String()
		}
	}
	return ""
}

// Call adds the steps for a call of one of the [Tools], other than the shell's own.
func (p *Plan) Call(call *script.Call) error {
	args := script.Texts(call.Args)
	t, known := toolTable()[call.Tool]
	switch {
	case call.Tool == "systemctl":
		return p.service(call, args)
	case call.Tool == "crm_shadow":
		return p.Errorf(call.At, `crm_shadow is not supported; "crm cib" and "pcs -f" are`)
	case !known:
		return p.Errorf(call.At, "a change can have commands of pcs or of crm, but not of both")
	}
	in, err := t.parse(args)
	if err != nil {
		return p.Errorf(call.At, "this use of %s is not supported: %w", call.Tool, err)
	}
	if !in.has(t.acting) {
		return nil
	}
	in.Command, in.call = CommandOf(call), call
	return t.plan(p, in)
}

// Local returns the node on which a command ran, which only its prompt can tell.
func (p *Plan) Local(c Command) (string, error) {
	if host := p.Host(c.At.Line()); host != "" {
		return host, nil
	}
	return "", p.Errorf(c.At, "the command needs a node, since there is no telling which one it runs on")
}

// controlsServices reports whether a call of systemctl could disturb a cluster.
func controlsServices(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return pasted.IsOneOf(arg, "stop restart kill reboot poweroff halt kexec") || arg == "start" && slices.ContainsFunc(args, script.IsDaemon)
	})
}

func (p *Plan) service(call *script.Call, args []string) error {
	if !controlsServices(args) {
		return nil
	}
	c := CommandOf(call)
	i := slices.IndexFunc(args, func(arg string) bool { return arg == "start" || arg == "stop" || arg == "restart" })
	switch {
	case i < 0:
		return p.Errorf(c.At, "this use of systemctl is not supported")
	case slices.ContainsFunc(args, script.IsDaemon):
		return p.Daemons(c, args[i], nil, false)
	}
	p.Add(c, "", p.unlessManaged(c, args[i+1:]))
	return nil
}

// unlessManaged returns the edit that changes nothing, and refuses a unit that the cluster
// runs: it would be stopped behind the cluster's back.
func (p *Plan) unlessManaged(c Command, units []string) Edit {
	return func(current *model.Cluster, _ time.Time) (change.Effect, error) {
		for resource := range current.AllResources() {
			primitive, isPrimitive := resource.(*model.Primitive)
			if !isPrimitive || !slices.Contains([]string{"systemd", "service", "lsb"}, primitive.Agent.Class) {
				continue
			}
			name := strings.TrimSuffix(primitive.Agent.Type, ".service")
			if slices.Contains(units, name) || slices.Contains(units, name+".service") {
				return change.Effect{}, p.Errorf(c.At, "the cluster runs this unit as %s, and would take the command for a failure; stop or restart the resource instead", primitive.ID)
			}
		}
		return change.Effect{Cluster: current}, nil
	}
}

// Daemons adds the steps that "start", "stop" or "restart" the cluster's software: on
// the given nodes, on all, or else on the local one.
func (p *Plan) Daemons(c Command, verb string, nodes []string, all bool) error {
	if len(nodes) == 0 && !all {
		local, err := p.Local(c)
		if err != nil {
			return err
		}
		nodes = []string{local}
	}
	add := func(part string, event func(node string) model.Event) {
		edit := ForEachNode(event)
		if !all {
			var events []model.Event
			for _, node := range nodes {
				events = append(events, event(node))
			}
			edit = Cause(events...)
		}
		if verb != "restart" {
			part = ""
		}
		p.Add(c, part, edit)
	}
	if verb != "start" {
		add("stops the cluster's software", func(node string) model.Event { return model.NodeShutdown{Node: node} })
	}
	if verb != "stop" {
		add("starts it again", func(node string) model.Event { return model.NodeUp{Node: node} })
	}
	return nil
}

func (p *Plan) cleanUp(in *invocation) error {
	p.Add(in.Command, "", Cause(model.ResourceCleanup{Resource: in.get("resource"), Node: in.get("node host-uname node-uname")}))
	return nil
}

func (p *Plan) ticketTool(in *invocation) error {
	for _, verb := range []string{"grant", "revoke", "standby", "activate"} {
		if in.has(verb) {
			return p.Ticket(in.Command, verb, in.get("ticket"))
		}
	}
	return nil
}

// Ticket adds the step that does to a ticket what the verb says.
func (p *Plan) Ticket(c Command, verb, ticket string) error {
	event, known := map[string]model.Event{
		"grant":    model.TicketGrant{Ticket: ticket},
		"revoke":   model.TicketRevoke{Ticket: ticket},
		"standby":  model.TicketStandby{Ticket: ticket},
		"activate": model.TicketActivate{Ticket: ticket},
	}[verb]
	switch {
	case !known:
	case ticket == "":
		return p.Errorf(c.At, "the command needs a ticket")
	default:
		p.Add(c, "", Cause(event))
	}
	return nil
}

func (p *Plan) fenceTool(in *invocation) error {
	if in.has("confirm") {
		p.Add(in.Command, "", Cause(model.NodeDown{Node: in.get("confirm")}))
	} else {
		p.Add(in.Command, "", Cause(model.NodeFail{Node: in.get("fence reboot")}))
	}
	return nil
}

func (p *Plan) resourceTool(in *invocation) error {
	resource, node := in.get("resource"), in.get("node host-uname")
	switch {
	case in.has("cleanup refresh reprobe"):
		return p.cleanUp(in)
	case in.has("expired"):
		p.Add(in.Command, "", clearExpired(resource))
	case resource == "":
		return p.Errorf(in.At, "the command needs --resource")
	case in.has("move ban"):
		return p.Move(in.Command, "", Move{Resource: resource, Node: node, Ban: in.has("ban"), Promoted: in.has("promoted master"), Lifetime: in.get("lifetime")})
	case in.has("clear un-move"):
		p.Add(in.Command, "", Cause(model.ResourceClear{Resource: resource, Node: node}))
	case in.has("fail"):
		p.Add(in.Command, "", Cause(model.ResourceFail{Resource: resource, Node: node}))
	case in.has("restart"):
		return p.Restart(in.Command, resource, node)
	case in.has("delete-parameter"), in.has("set-parameter") && in.has("parameter-value"):
		s := setting{
			kind: "instance_attributes", set: in.get("set-name"), id: in.get("nvpair"),
			name: in.get("set-parameter delete-parameter"), value: in.get("parameter-value"), remove: in.has("delete-parameter"),
		}
		if in.has("meta") {
			s.kind = "meta_attributes"
		} else if in.has("utilization") {
			s.kind = "utilization"
		}
		p.Add(in.Command, "", p.setOfResource(in.Command, resource, s, in.has("force")))
	default:
		return p.Errorf(in.At, "this use of crm_resource is not supported")
	}
	return nil
}
