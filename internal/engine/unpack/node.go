package unpack

import (
	"strings"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

func (u *reader) readState(n *sched.Node, s *model.NodeState) {
	if n.Is(sched.Remote) {
		n.Flags &^= sched.Fenced
		if s.Fenced {
			n.Flags |= sched.Fenced
		}
		return
	}
	u.readAttributes(n, s)
	n.Flags &^= sched.Unclean | sched.ExpectedUp | sched.Online
	if !n.Is(sched.ShuttingDown) && strings.EqualFold(string(s.Expected), string(model.JoinMember)) {
		n.Flags |= sched.ExpectedUp
	}

	judge := u.judgeWithoutFencing
	if u.Fencing {
		judge = u.judgeWithFencing
	}
	online, fault := judge(n, s, u.memberSince(s.Member), controllerUp(s.Controller))
	if fault != sched.NoCondition {
		u.MarkForFencing(n, sched.FenceReason{Condition: fault}, sched.NodeState(n, fault))
	}
	if online {
		n.Flags |= sched.Online
	}
	if !online || n.Is(sched.ShuttingDown) {
		n.Score = -model.Infinity // for new entries only
	}
	if online && u.Policy == config.QuorumFence {
		u.MarkForFencing(n, sched.FenceReason{Condition: sched.QuorumLost}, u.NoQuorum())
	}
}

func (u *reader) readAttributes(n *sched.Node, s *model.NodeState) {
	u.LoadTransient(n, s)
	u.IndexFailures(n)
	for _, attr := range n.Attributes {
		cause := sched.Cause{Kind: model.CauseNodeAttribute, Name: attr.Name, Value: attr.Value, Node: n}
		switch {
		case attr.Name == "standby" && value.IsTrue(attr.Value):
			n.Mark(sched.Standby, cause)
		case attr.Name == "maintenance" && value.IsTrue(attr.Value):
			n.Mark(sched.NodeMaintenance, cause)
		case attr.Name == "shutdown" && attr.Value != "0":
			n.Mark(sched.ShuttingDown, cause)
		}
	}
}

// memberSince returns when a node joined, 0 if it has left, or -1 if it has
// never been seen.
func (u *reader) memberSince(text string) int64 {
	if member, ok := model.Bool(text).Value(); ok {
		if member {
			return max(u.Now.Unix(), 1)
		}
		return 0
	}
	if since, ok := value.Int(text); ok && since >= 0 {
		return since
	}
	return -1
}

func controllerUp(text string) bool {
	since, _ := value.Int(text)
	return since > 0 || strings.EqualFold(text, "online")
}

func (u *reader) judgeWithoutFencing(n *sched.Node, s *model.NodeState, member int64, controller bool) (online bool, fault sched.Condition) {
	switch {
	case member <= 0:
	case controller:
		return strings.EqualFold(string(s.Join), string(model.JoinMember)), sched.NoCondition
	case n.Is(sched.ExpectedUp):
		return false, sched.PeerUnexpectedlyDown
	}
	return false, sched.NoCondition
}

func (u *reader) judgeWithFencing(n *sched.Node, s *model.NodeState, member int64, controller bool) (online bool, fault sched.Condition) {
	terminate, ok := model.Bool(n.Attributes.Get("terminate")).Value()
	if !ok {
		at, _ := value.Int(n.Attributes.Get("terminate"))
		terminate = at > 0
	}
	joining := sched.NodeState(n, sched.PeerJoining)
	switch {
	case n.Is(sched.ShuttingDown):
		return controller, sched.NoCondition
	case member < 0:
		fault = sched.PeerUnseen
	case s.Join == model.JoinBanned:
		fault = sched.PeerRefused
	case terminate && member == 0 && !controller && s.Join == model.JoinDown:
	case terminate:
		fault = sched.FencingRequested
	case s.Expected == model.JoinDown || s.Expected == "":
		if member > 0 && !controller && u.pendingTooLong(member) {
			fault = sched.PeerPendingTooLong
		} else if member > 0 || controller {
			n.Mark(sched.Pending|sched.Standby, joining)
		}
	case member == 0:
		fault = sched.PeerLost
	case !controller:
		fault = sched.PeerProcessDied
	case s.Join == model.JoinMember:
	case s.Join == model.JoinPending || s.Join == model.JoinDown:
		n.Mark(sched.Pending|sched.Standby, joining)
	default:
		fault = sched.PeerInUnknownState
	}
	return member > 0, fault
}

func (u *reader) pendingTooLong(since int64) bool {
	if u.PendingTimeout == 0 {
		return false
	}
	deadline := since + value.Seconds(u.PendingTimeout)
	u.OfferRecheck(deadline)
	return u.Now.Unix() >= deadline
}

func (u *reader) readRemoteAttributes(n *sched.Node, s *model.NodeState) {
	if s.Maintenance {
		n.Flags |= sched.RecordedMaintenance
	}
	if !n.Is(sched.NeedsReset) {
		n.Flags = n.Flags&^sched.Unclean | sched.Seen
	}
	u.readAttributes(n, s)
	if c := n.Connection; c != nil && !c.Is(sched.Managed) {
		n.Mark(sched.NodeMaintenance, sched.ConnectionState(c, sched.ConnectionUnmanaged))
	}
	if enabled, ok := n.Attributes.Lookup("resource-discovery-enabled"); ok && !value.IsTrue(enabled) {
		if u.Fencing || n.Guest() {
			n.Flags |= sched.NoProbes
		} else {
			u.Warn(model.Ignored, n.Name, "resource-discovery-enabled is ignored while fencing is disabled")
		}
	}
}

// judgeRemote works out from its connection whether a remote node is online.
func judgeRemote(n *sched.Node) {
	connection, launcher := n.Connection, n.Launcher()
	if connection == nil {
		n.Flags &^= sched.Online
		return
	}
	if connection.Role == sched.Started {
		n.Flags |= sched.Online
		if connection.NextRole == sched.Stopped {
			n.Mark(sched.ShuttingDown, sched.ConnectionState(connection, sched.ConnectionStopping))
		}
	}
	switch {
	case launcher != nil && launcher.Is(sched.Failed):
		n.Mark(sched.NeedsReset, sched.ConnectionState(launcher, sched.ConnectionFailed))
	case connection.Is(sched.Failed):
		n.Mark(0, sched.ConnectionState(connection, sched.ConnectionFailed))
	case connection.Role == sched.Stopped || launcher != nil && launcher.Role == sched.Stopped:
		n.Flags &^= sched.NeedsReset
	case launcher != nil && len(connection.Active) == 1 && connection.Active[0].Flags&(sched.Online|sched.Unclean) == sched.Unclean:
		n.Mark(sched.NeedsReset, sched.Cause{Kind: model.CauseActiveOnLostNode, Resource: connection, Node: connection.Active[0]})
	default:
		return
	}
	n.Flags &^= sched.Online
}
