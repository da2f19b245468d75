package lint

// entry is one line of the table of rules.
type entry struct {
	name Rule
	// severity is that of the rule's gravest findings.
	severity Severity
	scope    scope
	input    input
	check    func(*checker)
	summary  string
}

// scope says what a rule may read, and so when it runs.
type scope uint8

const (
	// plan rules read only the result of a simulation, and must be quick on a
	// sound cluster: they run after every one that the command makes.
	plan scope = iota
	// full rules may also read the trace, the final status and the layout.
	full
)

// input says how much of a configuration a rule needs.
type input uint8

const (
	anyPart input = iota
	// whole rules are left out for a fragment, whose nodes are not known.
	whole
)

// rules is the table of rules, in the order of docs/lint.md.
func rules() []entry {
	return []entry{
		{"unknown-utilization", Error, plan, whole, unknownUtilization, "A utilization that no node provides"},
		{"unknown-attribute", Warning, plan, anyPart, unknownAttributes, "A node attribute that nothing sets"},
		{"misspelled-option", Warning, plan, anyPart, misspelledOptions, "A misspelled option"},
		{"misplaced-option", Warning, plan, anyPart, misplacedOptions, "An option where Pacemaker does not read it"},
		{"invalid-value", Warning, full, anyPart, invalidValues, "A value that Pacemaker misreads"},
		{"unknown-node", Warning, plan, whole, unknownNodes, "A name that is no node's"},
		{"unknown-resource", Error, full, anyPart, unknownResources, "A name that is no resource's"},
		{"repeated-name", Error, full, anyPart, repeatedNames, "One name for two things"},
		{"unmatched-pattern", Warning, plan, whole, unmatchedPatterns, "A pattern that matches no resource"},
		{"ignored-setting", Warning, full, anyPart, ignoredSettings, "A setting that is dropped or overruled"},
		{"deprecated", Note, full, anyPart, deprecatedForms, "An old form that still works"},
		{"fragment", Note, full, anyPart, fragment, "A part of a configuration, which is checked in part"},

		{"leftover-move", Warning, plan, anyPart, leftoverMoves, "A constraint left by a move or ban"},
		{"leftover-drbd-fence", Warning, plan, anyPart, leftoverDRBDFences, "A constraint left by DRBD's fencing"},
		{"fail-count", Warning, plan, whole, lastingFailCounts, "A fail count that bans for good"},
		{"stop-all-resources", Warning, plan, anyPart, stopAll, "All resources are stopped"},
		{"standby", Note, full, anyPart, standbyNodes, "A node in standby"},
		{"maintenance", Note, full, anyPart, maintenance, "Something in maintenance"},
		{"unmanaged", Note, full, anyPart, unmanagedResources, "An unmanaged resource"},
		{"red-health", Note, full, anyPart, redNodes, "A node whose health is red"},
		{"ticket-not-granted", Warning, full, anyPart, missingTickets, "A ticket that is not granted"},

		{"no-fence-device", Error, full, whole, noFenceDevice, "Fencing without a device"},
		{"unfenced-node", Warning, full, whole, unfencedNodes, "A node that cannot be fenced"},
		{"unreliable-fence-device", Warning, full, whole, unreliableFenceDevices, "A device that may leave its target running"},
		{"fencing-disabled", Warning, full, anyPart, fencingDisabled, "Fencing is off"},
		{"missing-unfencing", Warning, full, anyPart, missingUnfencing, "Disk fencing that never lets a node back"},
		{"ineffective-fencing-delay", Warning, full, anyPart, ineffectiveFencingDelay, "A priority delay that favours no node"},
		{"quorum-ignored", Warning, full, whole, ignoredQuorum, "A minority that carries on without quorum"},

		{"ordering-loop", Error, plan, anyPart, orderingLoops, "Orderings that form a loop"},
		{"colocation-loop", Warning, full, anyPart, colocationLoops, "Colocations that form a loop"},
		{"contradiction", Error, full, anyPart, contradictions, "Constraints that cannot all hold"},
		{"clone-with-single", Warning, full, anyPart, clonesWithSingles, "A clone that is held to one node"},
		{"missing-interleave", Warning, full, anyPart, missingInterleave, "A clone that restarts everywhere for one node"},
		{"missing-promote-order", Warning, full, anyPart, missingPromoteOrders, "A follower that does not wait for the promote"},
		{"missing-promote-colocation", Warning, full, anyPart, missingPromoteColocations, "An order on a promote with no colocation"},
		{"never-settles", Error, full, whole, restlessStart, "A cluster that goes round in circles"},
		{"depends-on-disabled", Warning, full, anyPart, dependentsOfDisabled, "A disabled resource that others need"},
		{"no-allowed-node", Error, full, whole, homelessResources, "A resource that can run nowhere"},
		{"tight-anti-colocation", Warning, full, whole, tightAntiColocations, "Rivals with no node to spare"},

		{"not-promotable", Warning, full, anyPart, notPromotable, "Roles for a resource that has none"},
		{"no-promotion-score", Warning, plan, whole, noPromotionScore, "A clone with no score to be promoted by"},

		{"demand-too-large", Error, plan, whole, excessiveDemands, "A resource that fits no node"},
		{"utilization-ignored", Warning, plan, anyPart, ignoredUtilization, "Utilization that placement ignores"},

		{"missing-parameter", Error, full, anyPart, missingParameters, "A required parameter that is missing"},
		{"same-attribute-values", Error, full, anyPart, sameAttributeValues, "An attribute agent with one value for both states"},
		{"needs-promotable", Error, full, anyPart, unpromotableAgents, "A replicating agent outside a promotable clone"},
		{"missing-notify", Error, full, anyPart, missingNotify, "A replicating agent without notifications"},
		{"clone-limit", Error, full, anyPart, cloneLimits, "A number of instances that the agent cannot work with"},
		{"unsafe-clone", Error, full, anyPart, unsafeClones, "A clone whose copies collide"},
		{"not-cloned", Warning, full, anyPart, unclonedAgents, "An agent for every node that runs on one"},
		{"unmonitored-role", Warning, full, anyPart, unmonitoredRoles, "A role that nothing monitors"},
		{"unmonitored-resource", Note, full, anyPart, unmonitoredResources, "A resource that nothing monitors"},
		{"short-timeout", Note, full, anyPart, shortTimeouts, "A timeout far below the agent's advice"},

		{"unreachable-threshold", Error, full, anyPart, unreachableThresholds, "A ban that the best network does not lift"},
		{"ineffective-connectivity", Warning, full, anyPart, ineffectiveConnectivity, "A service that stays on an isolated node"},
		{"ineffective-health-agent", Warning, full, anyPart, ineffectiveHealthAgents, "A health agent that moves nothing"},

		{"mount-without-primary", Warning, full, anyPart, mountsWithoutPrimary, "A mount that can be tried on a DRBD secondary"},
		{"locks-without-fencing", Error, full, anyPart, locksWithoutFencing, "A lock manager with fencing off"},
		{"missing-dependency", Warning, full, anyPart, missingDependencies, "Storage that does not wait for the layer below"},
		{"early-address-removal", Warning, full, anyPart, earlyAddressRemovals, "An address that goes before PostgreSQL is demoted"},

		{"hana-without-topology", Error, full, anyPart, missingTopology, "HANA without its topology agent"},
		{"hana-takeover-held", Warning, full, anyPart, heldTakeovers, "Stickiness that holds a failed HANA primary"},
		{"hana-address-repelled", Warning, full, whole, repelledAddresses, "An address that does not follow a HANA takeover"},
		{"hana-replication-failed", Warning, full, anyPart, failedReplication, "HANA's replication is recorded as broken"},
		{"enqueue-locks-lost", Warning, full, anyPart, lostLocks, "An ASCS that restarts away from the copy of its locks"},
		{"enqueue-beside-replica", Warning, full, anyPart, locksBesideTheirCopy, "An ASCS that may share a node with its ERS"},
	}
}
