package harness

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// WriteTable writes the report for a person to read.
func (r *Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	r.writeConditions(table)
	r.writeResults(table)
	r.writeRatios(table)
	return table.Flush()
}

func (r *Report) writeConditions(w io.Writer) {
	m := r.Machine
	fmt.Fprintf(w, "machine\t%s, %d cores, %.1f GiB, %s\n", m.CPU, m.Cores, float64(m.MemoryBytes)/(1<<30), m.Platform)
	fmt.Fprintf(w, "go\t%s, GOMAXPROCS %d\n", m.Go, m.MaxProcs)
	fmt.Fprintf(w, "data\t%s (%s)\n", m.Dir, m.Filesystem)
	fmt.Fprintf(w, "each trial\t%d clients for %g s after %g s of warm-up, then one client for %g s\n",
		r.Clients, r.LoadSeconds, r.WarmupSeconds, r.LatencySeconds)

	var lines []string
	for _, result := range r.Results {
		lines = appendNew(lines, result.Contender+"\t"+result.Settings)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Skipped)) {
		lines = append(lines, name+"\tskipped, "+r.Skipped[name])
	}
	for _, line := range lines {
		fmt.Fprintln(w, line)
	}
}

func (r *Report) writeResults(w io.Writer) {
	fmt.Fprint(w, "\nworkload\tcontender\tinstances/s\tmedian ms\tchecked\n")
	for _, result := range r.Results {
		fmt.Fprintf(w, "%s\t%s\t%11.0f\t%9.2f\t%7d\n",
			result.Workload, result.Contender, result.PerSecond, result.MedianSeconds*1000, result.Checked)
	}
}

func (r *Report) writeRatios(w io.Writer) {
	if len(r.Ratios) == 0 {
		return
	}
	fmt.Fprintf(w, "\nHow many times as fast %s is as the fastest peer:\n", r.Ratios[0].Subject)
	fmt.Fprint(w, "workload\tthroughput\tagainst\tlatency\tagainst\n")
	var notes []string
	for _, ratio := range r.Ratios {
		fmt.Fprintf(w, "%s\t%9.2fx\t%s %s\t%6.2fx\t%s %s\n", ratio.Workload,
			ratio.Throughput, ratio.ThroughputPeer, ratio.Baseline,
			ratio.Latency, ratio.LatencyPeer, ratio.Baseline)
		notes = appendNew(notes, ratio.Note)
	}
	fmt.Fprintln(w)
	for _, note := range notes {
		fmt.Fprintln(w, note)
	}
}

func appendNew(lines []string, line string) []string {
	if slices.Contains(lines, line) {
		return lines
	}
	return append(lines, line)
}
