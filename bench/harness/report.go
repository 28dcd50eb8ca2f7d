package harness

import (
	"encoding/json"
	"io"
)

// A Report holds the figures of one run, with the conditions it ran under.
type Report struct {
	Machine        Machine  `json:"machine"`
	Clients        int      `json:"clients"`
	WarmupSeconds  float64  `json:"warmup_seconds"`
	LoadSeconds    float64  `json:"load_seconds"`
	LatencySeconds float64  `json:"latency_seconds"`
	Results        []Result `json:"results"`
	Ratios         []Ratio  `json:"ratios,omitempty"`
	// Skipped gives the reason for each contender that could not run.
	Skipped map[string]string `json:"skipped,omitempty"`
}

// A Result holds the figures of one contender on one workload.
type Result struct {
	Workload  string `json:"workload"`
	Contender string `json:"contender"`
	Subject   bool   `json:"subject"`
	Settings  string `json:"settings"`
	// PerSecond is the rate of completed instances with all the clients.
	PerSecond float64 `json:"per_second"`
	// MedianSeconds is the median latency with one client.
	MedianSeconds float64 `json:"median_seconds"`
	// Checked counts every instance that ran, the warm-up's too.
	Checked int64 `json:"checked"`
}

func newReport(cfg Config) *Report {
	return &Report{
		Machine:        describeMachine(cfg.Dir),
		Clients:        cfg.Clients,
		WarmupSeconds:  cfg.warmup().Seconds(),
		LoadSeconds:    cfg.Duration.Seconds(),
		LatencySeconds: cfg.latencyWindow().Seconds(),
		Results:        []Result{},
		Skipped:        map[string]string{},
	}
}

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
