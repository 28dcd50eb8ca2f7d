package kernel

import (
	"encoding/binary"
	"errors"

	"github.com/braid-engine/braid/internal/value"
)

// A record is the events of one command. An event is its kind, the fields that
// it has, each after its tag and in the order of the tags, and a zero. Token and
// Node are left out when they are those of the event before. Numbers are
// varints. A text is twice its length and its bytes, or if the record has had
// it before, twice its index plus one.

// codec writes a record or reads one, so that the fields are listed once.
type codec struct {
	data    []byte
	reading bool
	damaged bool

	written map[string]uint64
	read    []string
	token   uint64
	node    string
}

// event writes an event, or reads one into a zero Event. Tags are stored, so they are fixed.
func (c *codec) event(e *Event) {
	number(c, &e.Kind)
	if c.has(1, e.Token != c.token) {
		c.token = e.Token
		number(c, &c.token)
	}
	if c.has(2, e.Node != c.node) {
		c.node = e.Node
		text(c, &c.node)
	}
	e.Token, e.Node = c.token, c.node
	numberField(c, 3, &e.Made)
	numberField(c, 4, &e.Round)
	numberField(c, 5, &e.Pass)
	numberField(c, 6, &e.Incident)
	numberField(c, 7, &e.Flags)
	numberField(c, 8, &e.Phase)
	numberField(c, 9, &e.Seed)
	textField(c, 10, &e.Name)
	textField(c, 11, &e.Value)
	textField(c, 12, &e.Outcome)
	textField(c, 13, &e.Message)
	textField(c, 14, &e.Plugin)
	textField(c, 15, &e.Cause)
	textField(c, 16, &e.Branch)
	listField(c, 17, &e.Flows, number)
	listField(c, 18, &e.Targets, text)
	listField(c, 19, &e.Seen, func(c *codec, m *value.Member) {
		text(c, &m.Name)
		text(c, &m.Value)
	})
	numberField(c, 20, &e.Number)
	numberField(c, 21, &e.At)
	textField(c, 22, &e.Detail)
	if !c.has(0, true) {
		c.damaged = true
	}
}

// has writes a tag if the field is present, or reads it if it comes next.
func (c *codec) has(tag byte, present bool) bool {
	if !c.reading {
		if present {
			c.data = append(c.data, tag)
		}
		return present
	}
	if len(c.data) == 0 || c.data[0] != tag {
		return false
	}
	c.data = c.data[1:]
	return true
}

type integer interface {
	~uint8 | ~uint64 | ~int | ~int64
}

func numberField[N integer](c *codec, tag byte, n *N) {
	if c.has(tag, *n != 0) {
		number(c, n)
	}
}

func textField[S ~string](c *codec, tag byte, s *S) {
	if c.has(tag, *s != "") {
		text(c, s)
	}
}

func listField[T any](c *codec, tag byte, items *[]T, item func(*codec, *T)) {
	if !c.has(tag, len(*items) > 0) {
		return
	}
	size := uint64(len(*items))
	if number(c, &size); c.reading {
		c.damaged = c.damaged || size > uint64(len(c.data))
		*items = make([]T, min(size, uint64(len(c.data))))
	}
	for i := range *items {
		item(c, &(*items)[i])
	}
}

func number[N integer](c *codec, n *N) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	read, size := binary.Uvarint(c.data)
	if size <= 0 || N(read) < 0 || uint64(N(read)) != read {
		c.damaged = true
		return
	}
	*n, c.data = N(read), c.data[size:]
}

func text[S ~string](c *codec, s *S) {
	if !c.reading {
		if index, repeated := c.written[string(*s)]; repeated {
			c.data = binary.AppendUvarint(c.data, 2*index+1)
			return
		}
		put(&c.written, string(*s), uint64(len(c.written)))
		c.data = append(binary.AppendUvarint(c.data, 2*uint64(len(*s))), *s...)
		return
	}
	var head uint64
	number(c, &head)
	switch n := head / 2; {
	case head%2 == 1 && n < uint64(len(c.read)):
		*s = S(c.read[n])
	case head%2 == 0 && n <= uint64(len(c.data)):
		*s, c.data = S(c.data[:n]), c.data[n:]
		c.read = append(c.read, string(*s))
	default:
		c.damaged = true
	}
}

// Decode calls visit with each event of a record. The event is valid until visit returns.
func Decode(record []byte, visit func(*Event)) error {
	c := codec{data: record, reading: true}
	for e := new(Event); len(c.data) > 0; *e = (Event{}) {
		if c.event(e); c.damaged || e.Kind == 0 || int(e.Kind) >= len(eventNames) {
			return errors.New("a record of its history is damaged")
		}
		visit(e)
	}
	return nil
}
