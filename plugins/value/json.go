package value

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/braid-engine/braid/sdk"
)

// Decode returns the value of some JSON, or nil if it is not set.
func Decode(v sdk.Value) any {
	// An accessor fails only on a value of another type, so none can here.
	switch v.Type() {
	case sdk.TypeBool:
		b, _ := v.Bool()
		return b
	case sdk.TypeNumber:
		n, _ := v.Number()
		return n
	case sdk.TypeText:
		s, _ := v.Text()
		return s
	case sdk.TypeList:
		var list []any
		_ = v.Items(func(item sdk.Value) error {
			list = append(list, Decode(item))
			return nil
		})
		return list
	case sdk.TypeMap:
		members := map[string]any{}
		_ = v.Members(func(key string, member sdk.Value) error {
			members[key] = Decode(member)
			return nil
		})
		return members
	}
	return nil
}

// Append appends v as JSON. Keys are sorted, a time is an RFC 3339 string, a
// duration is a string such as "1h30m0s", and a time zone is its name.
func Append(dst []byte, v any) ([]byte, error) {
	switch v := v.(type) {
	case sdk.Number:
		return v.Append(dst), nil
	case bool:
		return strconv.AppendBool(dst, v), nil
	case string:
		return sdk.AppendText(dst, v), nil
	case []any:
		return appendList(dst, v)
	case map[string]any:
		return appendMap(dst, v)
	case time.Time:
		text, err := v.MarshalText()
		if err != nil {
			return nil, fmt.Errorf("the time %s cannot be written in RFC 3339", v)
		}
		return sdk.AppendText(dst, string(text)), nil
	case time.Duration:
		return sdk.AppendText(dst, v.String()), nil
	case *time.Location:
		return sdk.AppendText(dst, v.String()), nil
	case nil:
		return append(dst, "null"...), nil
	}
	return nil, fmt.Errorf("a %T is not a value", v)
}

func appendList(dst []byte, list []any) (_ []byte, err error) {
	dst = append(dst, '[')
	for i, item := range list {
		if i > 0 {
			dst = append(dst, ',')
		}
		if dst, err = Append(dst, item); err != nil {
			return nil, err
		}
	}
	return append(dst, ']'), nil
}

func appendMap(dst []byte, members map[string]any) (_ []byte, err error) {
	dst = append(dst, '{')
	for i, key := range Keys(members) {
		if i > 0 {
			dst = append(dst, ',')
		}
		if dst, err = Append(append(sdk.AppendText(dst, key), ':'), members[key]); err != nil {
			return nil, err
		}
	}
	return append(dst, '}'), nil
}

// Keys returns the keys of a map, sorted.
func Keys(members map[string]any) []string { return slices.Sorted(maps.Keys(members)) }
