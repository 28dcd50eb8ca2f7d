package sdk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// field is one key of a config.
type field struct {
	reflect.StructField
	key string
}

func fieldsOf(config reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(config) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.IsExported() && !f.Anonymous && key != "-" {
			fields = append(fields, field{f, cmp.Or(key, f.Name)})
		}
	}
	return fields
}

func (f field) required() bool { return f.Tag.Get("required") == "true" }
func (f field) enum() []string { return strings.Fields(f.Tag.Get("enum")) }

func (f field) fallback() Value {
	text := f.Tag.Get("default")
	if text != "" && f.Type.Kind() == reflect.String {
		return Text(text)
	}
	return Raw([]byte(text))
}

// decodeConfig holds a config to all that its schema says, so that a plugin
// can rely on it whichever host is calling.
func decodeConfig(raw []byte, config reflect.Value) error {
	if len(raw) == 0 {
		raw = []byte("{}")
	}
	return decodeStruct(Value{raw: trimSpace(raw), name: "config"}, config)
}

func decodeStruct(v Value, into reflect.Value) error {
	fields := fieldsOf(into.Type())
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	err := v.Members(func(key string, _ Value) error {
		if slices.Contains(keys, key) {
			return nil
		}
		return fmt.Errorf("%s has an unknown key %q: it takes %s", v.name, key, cmp.Or(strings.Join(keys, ", "), "none"))
	})
	if err != nil {
		return err
	}
	for _, f := range fields {
		if err := f.decode(v.Lookup(f.key), into.FieldByIndex(f.Index)); err != nil {
			return err
		}
	}
	return nil
}

func (f field) decode(v Value, into reflect.Value) error {
	if !v.IsSet() {
		if f.required() {
			return fmt.Errorf("%s is required", v.name)
		}
		if v.raw = f.fallback().raw; !v.IsSet() {
			return nil
		}
	}
	if err := decodeValue(v, into); err != nil {
		return err
	}
	if enum := f.enum(); len(enum) > 0 && !slices.Contains(enum, into.String()) {
		return v.mismatch("one of " + strings.Join(enum, ", "))
	}
	return f.checkMin(v, into)
}

func (f field) checkMin(v Value, decoded reflect.Value) error {
	tag := f.Tag.Get("min")
	if tag == "" {
		return nil
	}
	least := numberOf([]byte(tag))
	if v.Type() == TypeNumber {
		if numberOf(v.raw).Cmp(least) < 0 {
			return v.mismatch(tag + " or more")
		}
	} else if Int(int64(reflect.Indirect(decoded).Len())).Cmp(least) < 0 {
		return v.mismatch("of length " + tag + " or more")
	}
	return nil
}

func decodeValue(v Value, into reflect.Value) error {
	t := into.Type()
	if custom, ok := reflect.TypeAssert[json.Unmarshaler](into.Addr()); ok {
		if err := custom.UnmarshalJSON(v.raw); err != nil {
			return fmt.Errorf("%s: %w", v.name, err)
		}
		return nil
	}
	switch {
	case t.Kind() == reflect.Struct:
		return decodeStruct(v, into)
	case t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		return decodeValue(v, into.Elem())
	case t.Kind() == reflect.Slice:
		return v.Items(func(item Value) error {
			i := into.Len()
			into.Set(reflect.Append(into, reflect.Zero(t.Elem())))
			return decodeValue(Value{raw: item.raw, name: fmt.Sprintf("%s[%d]", v.name, i)}, into.Index(i))
		})
	case t.Kind() == reflect.Map:
		into.Set(reflect.MakeMap(t))
		return v.Members(func(key string, member Value) error {
			decoded := reflect.New(t.Elem()).Elem()
			err := decodeValue(Value{raw: member.raw, name: v.name + "." + key}, decoded)
			into.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), decoded)
			return err
		})
	case v.Type() == TypeNull || json.Unmarshal(v.raw, into.Addr().Interface()) != nil:
		return v.mismatch("a valid " + jsonType(t))
	}
	return nil
}
