// Package agentname reads the names that people give resource agents in the crm
// shell and in pcs.
package agentname

import (
	"strings"

	"github.com/pacesim/pacesim/model"
)

// Split returns the agent that name stands for, without checking its parts. It
// fills in a missing class or provider, for which the real tools look at the
// agents that are installed.
func Split(name string) model.Agent {
	class, rest, hasClass := strings.Cut(name, ":")
	switch {
	case !hasClass && strings.HasPrefix(name, "fence_"):
		return model.Stonith(name)
	case !hasClass:
		rest = name
	case !strings.EqualFold(class, "ocf"):
		return model.Agent{Class: class, Type: rest}
	}
	rest = strings.TrimPrefix(rest, ":") // as crm_mon prints it
	if provider, agent, found := strings.Cut(rest, ":"); found {
		return model.OCF(provider, agent)
	}
	switch rest {
	case "attribute", "controld", "HealthCPU", "HealthIOWait", "HealthSMART", "ifspeed", "o2cb", "ping", "remote":
		return model.OCF("pacemaker", rest)
	}
	return model.OCF("heartbeat", rest)
}
