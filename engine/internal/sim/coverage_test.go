package sim

// coverage counts the cases that runs have met.
type coverage map[string]int

func (c coverage) note(name string) { c[name]++ }

func (c coverage) noteIf(met bool, name string) {
	if met {
		c[name]++
	}
}

// requiredCases are those that the default seeds must reach.
func requiredCases() []string {
	cases := []string{
		"matching fires", "wait_all fires", "threshold fires", "quorum fires reached", "quorum fires no_quorum",
		"threshold cancels the remaining", "threshold ignores the remaining",
		"quorum cancels the remaining", "quorum ignores the remaining",
		"an ignored token is absorbed", "a merged token is still ignored", "a merged token stays in its pass",
		"a token is counted alone", "a token is counted with an outer pass", "a token is counted with a split that is not merged",
		"a token that redoes a branch is not awaited", "a join waits for a token that may split",
		"a loss fires a join", "a join fires again", "a node joins its own split",
		"wait_all is stuck", "threshold is stuck", "joins wait for each other", "a join is no longer stuck",
		"a list is collected out of the order of arrival",

		"a token comes back to its split", "a branch is repeated", "passes nest three deep",
		"an inclusive gateway opens a pass of one", "a split takes its first live flow",
		"an else flow is taken", "an outcome's flow is taken", "a failed step leaves by a flow",
		"a condition sees a branch's variable",

		"an end leaves other tokens completed", "an end leaves other tokens failed",
		"instance completed", "instance canceled", "instance failed",
		"cancel a token that is parked", "cancel a token that is joining",
		"cancel a token that is halted", "cancel a token that is ready",
		"tokens share an incident", "an operator forces a failed arrival",
	}
	for _, kind := range []string{"step_failed", "no_route", "join_stuck", "step_limit"} {
		for _, action := range []string{"incident", "retry", "complete", "skip", "cancel", "fail"} {
			cases = append(cases, action+" "+kind)
		}
	}
	for _, source := range []string{"records", "a snapshot", "a snapshot and records"} {
		cases = append(cases, "restart from "+source+" at rest", "restart from "+source+" in a run")
	}
	return cases
}

// requiredTreeCases are those that the default seeds of the trees must reach.
func requiredTreeCases() []string {
	cases := []string{
		"a timer repeats", "an item's timer", "a timer fires while a child runs", "a timer fires after downtime",
		"a join's deadline", "a for_each's deadline", "a detached token", "a message interrupts",
		"an async child", "a relaunch", "a child is canceling without its parent", "a child is compensating without its parent",
		"max_parallel holds an item back", "an item is skipped", "an ignored item is absorbed",
		"the newest of several steps is undone", "a task undoes a step",
		"an instance is dropped in a run", "an instance loads from a snapshot and records",
	}
	for prefix, names := range map[string][]string{
		"a timer: ":                {"interrupt", "notify", "spawn", "fail"},
		"a frame: ":                {"spawn", "embedded", "clean_up", "undo"},
		"woken by ":                {"signal", "message", "job", "http", "time", "retry", "child", "inner"},
		"a frozen token holds: ":   {"message", "job", "child"},
		"a child has just ended: ": {"canceled"},
		"a child is due too: ":     {"rang", "canceled"},
		"a late result: ":          {"job", "child"},
		"a launch exits: ": {
			"the child completed", "the child failed", "the child canceled",
			"the step ended", "canceled", "halted", "tried again", "the parent ended",
		},
		"a for_each moves on: ": {"matching", "wait_all", "threshold", "quorum", "timeout"},
		"raised ":               {"step_failed", "no_route", "join_stuck", "step_limit", "launch_refused", "child_failed", "child_canceled"},
		"resolve ":              {"retry", "complete", "skip", "cancel", "fail"},
		"running to ":           {"suspended", "canceling", "compensating", "completed", "canceled", "failed"},
		"suspended to ":         {"running", "canceling"},
		"canceling to ":         {"running", "compensating", "canceled"},
		"compensating to ":      {"canceled", "failed"},
	} {
		for _, name := range names {
			cases = append(cases, prefix+name)
		}
	}
	return cases
}
