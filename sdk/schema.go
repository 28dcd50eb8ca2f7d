package sdk

import "reflect"

// schemaOf returns the JSON Schema of a type, still open for more keywords.
func schemaOf(t reflect.Type) *answer {
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem())
	}
	schema := new(answer)
	if custom, ok := reflect.TypeAssert[interface{ JSONSchema() string }](reflect.New(t)); ok {
		err := Raw([]byte(custom.JSONSchema())).Members(func(key string, member Value) error {
			schema.raw(key, member.raw)
			return nil
		})
		if err != nil {
			panic("sdk: the JSONSchema of " + t.String() + ": " + err.Error())
		}
		return schema
	}
	schema.text("type", jsonType(t))
	switch t.Kind() {
	case reflect.Slice:
		schema.raw("items", schemaOf(t.Elem()).close())
	case reflect.Map:
		schema.raw("additionalProperties", schemaOf(t.Elem()).close())
	case reflect.Struct:
		var properties answer
		var required []string
		for _, f := range fieldsOf(t) {
			properties.raw(f.key, f.schema())
			if f.required() {
				required = append(required, f.key)
			}
		}
		schema.raw("properties", properties.close())
		schema.texts("required", required)
		schema.raw("additionalProperties", []byte("false"))
	}
	return schema
}

func (f field) schema() []byte {
	schema := schemaOf(f.Type)
	schema.text("description", f.Tag.Get("doc"))
	schema.texts("enum", f.enum())
	schema.raw("default", f.fallback().raw)
	schema.raw(minKeyword(f.Type), []byte(f.Tag.Get("min")))
	return schema.close()
}

func minKeyword(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return minKeyword(t.Elem())
	case reflect.String:
		return "minLength"
	case reflect.Slice:
		return "minItems"
	case reflect.Map:
		return "minProperties"
	}
	return "minimum"
}

func jsonType(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String:
		return "string"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "integer"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "number"
	case kind == reflect.Slice:
		return "array"
	case kind == reflect.Struct || kind == reflect.Map && t.Key().Kind() == reflect.String:
		return "object"
	}
	panic("sdk: a config cannot hold " + t.String() + ": use sdk.Value for a value of any type")
}
