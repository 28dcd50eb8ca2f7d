package httpcall

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// inURL is a segment of a path, or a name or value of a query or a form.
var inURL = sdk.Place{Secrets: abi.EscapeURL, Append: func(dst []byte, v sdk.Value) ([]byte, error) {
	return append(dst, percentEncode(v.String(), "")...), nil
}}

// urlSyntax is what has a meaning in a URL, and so is kept where its author wrote it.
const urlSyntax = "%/?:@!$&'()*+,;=[]"

// percentEncode leaves only the unreserved bytes of RFC 3986, and those in keep.
// A % is kept only where it begins an escape.
func percentEncode(text, keep string) string {
	const hex = "0123456789ABCDEF"
	encoded := make([]byte, 0, len(text))
	for i, c := range []byte(text) {
		kept := strings.IndexByte(keep, c) >= 0 && (c != '%' || beginsEscape(text[i:]))
		if kept || isAlphanumeric(rune(c)) || strings.IndexByte("-._~", c) >= 0 {
			encoded = append(encoded, c)
		} else {
			encoded = append(encoded, '%', hex[c>>4], hex[c&0xf])
		}
	}
	return string(encoded)
}

func beginsEscape(text string) bool {
	return len(text) >= 3 && strings.Trim(text[1:3], "0123456789abcdefABCDEF") == ""
}

func isAlphanumeric(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
}

// madeOf reports whether text is not empty, and has only ASCII letters, digits and the others.
func madeOf(text, others string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(others, r) })
}

// encodePieces percent-encodes values and secrets whole, and literal text but for the bytes in keep.
func encodePieces(pieces []sdk.Piece, keep string) []sdk.Piece {
	pieces = inURL.In(pieces)
	for i := range pieces {
		pieces[i].Text = percentEncode(pieces[i].Text, keep)
	}
	return pieces
}

// parseFields returns the pieces of a query or a form, in the order of the names.
func parseFields(key string, fields map[string]sdk.Value) (pieces []sdk.Piece, err error) {
	separator := ""
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		add := func(v sdk.Value) error {
			value, err := parseScalar(v)
			pieces = append(pieces, sdk.Piece{Text: separator + percentEncode(name, "") + "="})
			pieces, separator = append(pieces, encodePieces(value, "")...), "&"
			return err
		}
		if v := fields[name]; v.Type() == sdk.TypeList {
			err = v.Items(add)
		} else {
			err = add(v)
		}
		if err != nil {
			return nil, setting.Under(key+"."+name, err)
		}
	}
	return pieces, nil
}

// parseScalar reads a template, or a number or boolean that stands for its text.
func parseScalar(v sdk.Value) ([]sdk.Piece, error) {
	switch v.Type() {
	case sdk.TypeText, sdk.TypeNumber, sdk.TypeBool:
		return sdk.ParseTemplate(v.String())
	}
	return nil, fmt.Errorf("%s is not text, a number or a boolean", v.Brief())
}

func hasPlaceholder(pieces []sdk.Piece) bool {
	return slices.ContainsFunc(pieces, func(p sdk.Piece) bool { return !p.Literal() })
}

// inXML is the text of an element, or a quoted attribute.
var inXML = sdk.Place{Append: func(dst []byte, v sdk.Value) ([]byte, error) {
	for _, r := range v.String() {
		switch {
		case strings.ContainsRune("<>&'\"\t\n\r", r):
			dst = fmt.Appendf(dst, "&#%d;", r)
		case r < ' ' || r == 0xFFFE || r == 0xFFFF:
			return nil, errors.New("XML cannot hold a control character")
		default:
			dst = append(dst, string(r)...)
		}
	}
	return dst, nil
}}
