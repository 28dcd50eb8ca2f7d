package host

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
)

// lent is a source that is not gone yet, and gives a module's bytes or an error.
func lent(module []byte, err error) Source {
	source := sourceOf(module, abi.Limits{})
	source.Bytes, source.Gone = func() ([]byte, error) { return module, err }, func() bool { return false }
	return source
}

func TestAModuleIsReadFromAnySourceThatHasIt(t *testing.T) {
	h, module, closed := newHost(t, Options{}), onCall(), errors.New("the database is closed")
	m := h.Module(lent(module, closed))
	_, err := m.Describe()
	assert.ErrorIs(t, err, closed)
	h.Module(lent(module, nil))
	h.Module(lent(module, closed))
	_, err = m.Describe()
	assert.NoError(t, err)
}

func TestSourcesDoNotPileUp(t *testing.T) {
	h, module := newHost(t, Options{}), onCall()
	gone := lent(module, nil)
	gone.Gone = func() bool { return true }
	m := h.Module(gone)
	for _, source := range []Source{gone, gone, sourceOf(module, abi.Limits{}), lent(module, nil)} {
		h.Module(source)
		assert.Len(t, m.sources.list, 1)
	}
}
