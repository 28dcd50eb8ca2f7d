package harness

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPlan(t *testing.T) {
	known := []Contender{
		{Name: "braid", Subject: true, Workloads: []string{"seq10", "wait3", "job10"}},
		{Name: "peer", Workloads: []string{"seq10", "child3", "wait3"}},
	}
	for _, tc := range []struct{ name, contenders, workloads, want, wantErr string }{
		{name: "by default, what the subject runs", want: "braid/seq10 peer/seq10 braid/wait3 peer/wait3 braid/job10"},
		{name: "without the subject, what anyone runs", contenders: "peer", want: "peer/seq10 peer/child3 peer/wait3"},
		{name: "a named workload runs without the subject", workloads: "child3", want: "peer/child3"},
		{name: "peers run the baseline", workloads: "job10", want: "braid/job10 peer/seq10"},
		{name: "nobody runs it", contenders: "braid", workloads: "child3", wantErr: "none of the chosen contenders runs child3"},
		{name: "unknown contender", contenders: "bread", wantErr: `unknown contender "bread": choose from braid, peer`},
		{name: "unknown workload", workloads: "seq11", wantErr: `unknown workload "seq11"`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			plan, err := NewPlan(known, strings.Fields(tc.contenders), strings.Fields(tc.workloads))
			if tc.wantErr != "" {
				require.ErrorContains(t, err, tc.wantErr)
				return
			}
			require.NoError(t, err)
			var got []string
			for _, trial := range plan {
				got = append(got, trial.contender.Name+"/"+trial.workload.Name)
			}
			require.Equal(t, strings.Fields(tc.want), got)
		})
	}
}
