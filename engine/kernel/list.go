package kernel

// list is a doubly linked list whose entries are embedded in its items, so that
// adding and removing take constant time and allocate nothing.
type list[T any] struct {
	first, last *entry[T]
	size        int
}

type entry[T any] struct {
	item       T
	in         *list[T]
	prev, next *entry[T]
}

// push moves an entry to the end of the list, from whichever list it is in.
func (l *list[T]) push(e *entry[T], item T) {
	e.remove()
	e.item, e.in, e.prev = item, l, l.last
	if l.last == nil {
		l.first = e
	} else {
		l.last.next = e
	}
	l.last = e
	l.size++
}

// remove takes the entry out of its list, if it is in one.
func (e *entry[T]) remove() {
	l := e.in
	if l == nil {
		return
	}
	if e.prev == nil {
		l.first = e.next
	} else {
		e.prev.next = e.next
	}
	if e.next == nil {
		l.last = e.prev
	} else {
		e.next.prev = e.prev
	}
	l.size--
	e.in, e.prev, e.next = nil, nil, nil
}

// all yields the items in order. The one that is yielded may be removed.
func (l *list[T]) all(yield func(T) bool) {
	for e := l.first; e != nil; {
		next := e.next
		if !yield(e.item) {
			return
		}
		e = next
	}
}
