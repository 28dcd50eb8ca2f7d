package workloads

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDefinitionsAgreeWithTheirWorkloads(t *testing.T) {
	files, err := definitions.ReadDir(".")
	require.NoError(t, err)
	require.Len(t, All(), len(files))

	for _, w := range All() {
		t.Run(w.Name, func(t *testing.T) {
			source, err := w.Definition()
			require.NoError(t, err)
			count := func(text string) int { return strings.Count(string(source), text) }
			assert.Equal(t, 1, count("workflow: "+w.Name+"\n"))
			assert.EqualValues(t, w.Adds, count("{n: n + 1}")+count("topic: increment"))
			assert.Equal(t, w.Signals, count("type: wait"))

			baseline, ok := Find(w.Baseline)
			require.True(t, ok)
			assert.Equal(t, w.Adds, baseline.Adds)
		})
	}
}
