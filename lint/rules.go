package lint

// entry is one line of the table of rules.
type entry struct {
	name Rule
	// severity is that of the rule's gravest findings.
	severity Severity
	scope    scope
	check    func(*checker)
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

// rules is the table of rules, in the order of docs/lint.md.
func rules() []entry {
	return []entry{
		{"unknown-utilization", Error, plan, unknownUtilization},
		{"unknown-attribute", Warning, plan, unknownAttributes},
		{"misspelled-option", Warning, plan, misspelledOptions},
		{"misplaced-option", Warning, plan, misplacedOptions},
		{"invalid-value", Warning, full, invalidValues},
		{"unknown-node", Warning, plan, unknownNodes},
		{"unknown-resource", Error, full, unknownResources},
		{"unmatched-pattern", Warning, plan, unmatchedPatterns},
		{"ignored-setting", Warning, full, ignoredSettings},
		{"deprecated", Note, full, deprecatedForms},

		{"leftover-move", Warning, plan, leftoverMoves},
		{"leftover-drbd-fence", Warning, plan, leftoverDRBDFences},
		{"fail-count", Warning, plan, lastingFailCounts},
		{"stop-all-resources", Warning, plan, stopAll},
		{"standby", Note, full, standbyNodes},
		{"maintenance", Note, full, maintenance},
		{"unmanaged", Note, full, unmanagedResources},
		{"red-health", Note, full, redNodes},
		{"ticket-not-granted", Warning, full, missingTickets},

		{"no-fence-device", Error, full, noFenceDevice},
		{"unfenced-node", Warning, full, unfencedNodes},
		{"fencing-disabled", Warning, full, fencingDisabled},

		{"ordering-loop", Error, plan, orderingLoops},
		{"colocation-loop", Warning, full, colocationLoops},
		{"contradiction", Error, full, contradictions},
		{"clone-with-single", Warning, full, clonesWithSingles},
		{"missing-interleave", Warning, full, missingInterleave},
		{"missing-promote-order", Warning, full, missingPromoteOrders},
		{"depends-on-disabled", Warning, full, dependentsOfDisabled},
		{"no-allowed-node", Error, full, homelessResources},
		{"tight-anti-colocation", Warning, full, tightAntiColocations},

		{"not-promotable", Warning, full, notPromotable},
		{"no-promotion-score", Warning, plan, noPromotionScore},

		{"demand-too-large", Error, plan, excessiveDemands},
		{"utilization-ignored", Warning, plan, ignoredUtilization},
	}
}
