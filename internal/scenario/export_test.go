package scenario

// WithRestarts returns the test with a restart before each of its steps.
func (t *Test) WithRestarts() *Test {
	restarting := *t
	restarting.steps = nil
	for _, s := range t.steps {
		restart := &step{at: s.at, action: restartStep(nil, nil)}
		restarting.steps = append(restarting.steps, restart, s)
	}
	return &restarting
}
