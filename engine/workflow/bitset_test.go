package workflow

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABitsetKeepsMembersApartAcrossWords(t *testing.T) {
	const size = 130
	for member := range size {
		set, others := NewBitset(size), NewBitset(size)
		assert.True(t, set.Add(member))
		assert.False(t, set.Add(member))
		for i := range size {
			assert.Equal(t, i == member, set.Has(i))
			others.Add(i)
		}
		assert.True(t, set.Meets(others))
		others.Remove(member)
		assert.False(t, set.Meets(others))
		assert.True(t, others.Has((member+1)%size))
	}
}
