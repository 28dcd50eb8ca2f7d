package workflow

// Bitset is a set of small numbers: nodes by Index, or a join's flows by Slot.
type Bitset []uint64

// NewBitset returns an empty set with room for the numbers below size.
func NewBitset(size int) Bitset { return make(Bitset, (size+63)/64) }

// Has reports whether i is in the set.
func (b Bitset) Has(i int) bool { return b[i/64]&(1<<(i%64)) != 0 }

// Add puts i in the set, and reports whether it is new.
func (b Bitset) Add(i int) bool {
	isNew := !b.Has(i)
	b[i/64] |= 1 << (i % 64)
	return isNew
}

// Remove takes i out of the set.
func (b Bitset) Remove(i int) { b[i/64] &^= 1 << (i % 64) }

// Meets reports whether two sets of one size share a member.
func (b Bitset) Meets(other Bitset) bool {
	for i, word := range b {
		if word&other[i] != 0 {
			return true
		}
	}
	return false
}
