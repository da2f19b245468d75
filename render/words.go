package render

import (
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// assigner names the function in which Pacemaker places a kind of resource.
// Other programs parse these names.
func assigner(kind pengine.ResourceKind) string {
	switch kind {
	case pengine.Group:
		return "pcmk__group_assign"
	case pengine.Clone:
		return "pcmk__clone_assign"
	case pengine.Bundle:
		return "pcmk__bundle_assign"
	}
	return "pcmk__primitive_assign"
}

// consumer names the function in which Pacemaker uses up a node's capacity.
const consumer = "pcmk__assign_resource"

func capacityLabel(kind pengine.LogKind) string {
	if kind == pengine.OriginalCapacity {
		return "Original"
	}
	return "Remaining"
}

// statusText describes how an operation was carried out.
func statusText(status model.ExecStatus) string {
	texts := [...]string{
		model.ExecDone:          "Done",
		model.ExecCancelled:     "Cancelled",
		model.ExecTimedOut:      "Timed out",
		model.ExecUnsupported:   "Unsupported",
		model.ExecError:         "Error",
		model.ExecHardError:     "Hard error",
		model.ExecFatalError:    "Fatal error",
		model.ExecNotInstalled:  "Not installed",
		model.ExecNotConnected:  "Internal communication failure",
		model.ExecInvalid:       "Cannot execute now",
		model.ExecNoFenceDevice: "No fence device",
		model.ExecNoSecrets:     "CIB secrets unavailable",
	}
	if int(status) >= len(texts) {
		return "Unrecognized status (bug?)"
	}
	return texts[max(status, 0)]
}

// exitText describes the exit status of an agent, or of one of Pacemaker's tools.
func exitText(code int) string {
	agent := []string{
		"OK", "Error occurred", "Invalid parameter", "Unimplemented", "Insufficient privileges",
		"Not installed", "Not configured", "Not running", "Promoted", "Failed in promoted role",
	}
	sysexits := []string{
		"Incorrect usage", "Invalid data given", "Input file not available", "User does not exist",
		"Host does not exist", "Necessary service unavailable", "Internal software bug",
		"Operating system error occurred", "System file not available", "Cannot create output file",
		"I/O error occurred", "Temporary failure, try again", "Protocol violated",
		"Insufficient privileges", "Invalid configuration",
	}
	pacemaker := []string{
		"Fatal error occurred, will not respawn", "System panic required", "Not connected",
		"Update was older than existing configuration", "Digest mismatch", "No such object",
		"Quorum required", "Operation not safe", "Requested item already exists",
		"Multiple items match request", "Requested item has expired",
		"Requested item is not yet in effect", "Could not determine status",
		"Not applicable under current conditions",
	}
	switch {
	case code < len(agent):
		return agent[max(code, 0)]
	case 64 <= code && code < 64+len(sysexits):
		return sysexits[code-64]
	case 100 <= code && code < 100+len(pacemaker):
		return pacemaker[code-100]
	case code == 124:
		return "Timeout occurred"
	case code == int(model.ExitDegraded):
		return "Service is active but might fail soon"
	case code == int(model.ExitDegradedPromoted):
		return "Service is promoted but might fail soon"
	case code == int(model.ExitPending):
		return "No exit status available"
	case code == 255:
		return "Error occurred"
	case 128 < code && code < 255:
		return "Interrupted by signal"
	}
	return "Unknown exit status"
}
