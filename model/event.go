package model

import (
	"encoding/json"
	"fmt"
	"time"
)

//go:generate go run ../internal/testing/cmd/genevents

// Event is something that happens to a cluster before, or while, it is
// simulated. Events are passed by value and applied in the order given.
//
// Its String is a clause such as "node1 fails", and its JSON an object such as
// {"event": "node-fail", "node": "node1"}. Both follow from its [EventKind].
type Event interface {
	fmt.Stringer
	json.Marshaler
	isEvent()
}

// NodeUp brings a node online.
type NodeUp struct{ Node string }

// NodeDown takes a node cleanly offline and forgets what ran there.
type NodeDown struct{ Node string }

// NodeFail makes a node vanish without warning.
type NodeFail struct{ Node string }

// OperationResult records that an operation has finished with Code, where
// success was expected. A failure raises the resource's fail count.
type OperationResult struct {
	Resource  string
	Operation Action
	Interval  Millis
	Node      string
	Code      ExitCode
}

// OperationFailure makes an operation fail with Code if the transition runs
// it, which aborts the transition.
type OperationFailure OperationResult

// Quorum gives the cluster quorum, or takes it away.
type Quorum struct{ Present bool }

// SetOption sets a cluster option, such as "have-watchdog". A name that is a slip
// for one of Pacemaker's is an error; any other is kept, as agents keep their own there.
type SetOption struct{ Name, Value string }

// SetTime moves the cluster's clock, which date rules and timeouts read.
type SetTime struct{ Time time.Time }

// TicketGrant grants a ticket to the cluster.
type TicketGrant struct{ Ticket string }

// TicketRevoke takes a ticket from the cluster.
type TicketRevoke struct{ Ticket string }

// TicketStandby makes the cluster give up what depends on a ticket, in
// preparation for losing it.
type TicketStandby struct{ Ticket string }

// TicketActivate ends a ticket's standby.
type TicketActivate struct{ Ticket string }
