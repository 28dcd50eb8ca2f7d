package api

// Policy is how long instances are kept once they have ended in a state. A
// workflow's own retention comes before the tenant's, and that before the site's.
// With none of them, instances are kept for ever.
type Policy struct {
	// Site sets it for all tenants, and not only the caller's.
	Site  bool  `json:"site,omitempty"`
	State State `json:"state"`
	// Keep is a duration as a workflow writes them, or forever. Empty removes the policy.
	Keep string `json:"keep"`
}

// SweepRequest applies retention now.
type SweepRequest struct {
	// DryRun counts what would be deleted, and deletes nothing.
	DryRun bool `json:"dry_run,omitempty"`
}

// Swept is what a sweep deleted, or would.
type Swept struct {
	// Deleted counts instances by workflow, children too.
	Deleted map[string]int `json:"deleted"`
	// Spared counts those whose time is up, and which stay for a hold, or for a parent or a child that has not ended.
	Spared int `json:"spared"`
}
