package harness

import (
	"cmp"
	"slices"

	"github.com/braid-engine/braid/bench/workloads"
)

// A Ratio sets the subject against the best peer on each measure, which need
// not be the same peer for both. Above one, the subject is the faster.
type Ratio struct {
	Subject        string  `json:"subject"`
	Workload       string  `json:"workload"`
	Baseline       string  `json:"baseline"`
	Throughput     float64 `json:"throughput"`
	ThroughputPeer string  `json:"throughput_peer"`
	Latency        float64 `json:"latency"`
	LatencyPeer    string  `json:"latency_peer"`
	Note           string  `json:"note"`
}

// compare returns a ratio for each result of the subject that has a peer's to
// be set against.
func compare(results []Result) []Ratio {
	var ratios []Ratio
	for _, subject := range results {
		if !subject.Subject {
			continue
		}
		w, _ := workloads.Find(subject.Workload)
		peers := slices.DeleteFunc(slices.Clone(results), func(r Result) bool {
			return r.Subject || r.Workload != w.Baseline
		})
		if len(peers) == 0 {
			continue
		}
		busiest := slices.MaxFunc(peers, func(a, b Result) int { return cmp.Compare(a.PerSecond, b.PerSecond) })
		quickest := slices.MinFunc(peers, func(a, b Result) int { return cmp.Compare(a.MedianSeconds, b.MedianSeconds) })
		ratios = append(ratios, Ratio{
			Subject:        subject.Contender,
			Workload:       w.Name,
			Baseline:       w.Baseline,
			Throughput:     subject.PerSecond / busiest.PerSecond,
			ThroughputPeer: busiest.Contender,
			Latency:        quickest.MedianSeconds / subject.MedianSeconds,
			LatencyPeer:    quickest.Contender,
			Note:           w.Note,
		})
	}
	return ratios
}
