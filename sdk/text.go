package sdk

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The short escapes of JSON, and what each stands for.
const (
	escapeLetters = `"\bfnrt`
	escapedBytes  = "\"\\\b\f\n\r\t"
)

// AppendText appends s as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendText(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r >= utf8.RuneSelf:
			dst = utf8.AppendRune(dst, r)
		case r >= ' ' && r != '"' && r != '\\':
			dst = append(dst, byte(r))
		default:
			if i := strings.IndexByte(escapedBytes, byte(r)); i >= 0 {
				dst = append(dst, '\\', escapeLetters[i])
			} else {
				dst = append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xf])
			}
		}
	}
	return append(dst, '"')
}

// unquote decodes a valid JSON string.
func unquote(quoted []byte) string {
	plain, rest, escaped := bytes.Cut(quoted[1:len(quoted)-1], []byte{'\\'})
	if !escaped {
		return string(plain)
	}
	text := append(make([]byte, 0, len(quoted)), plain...)
	for escaped {
		r, size := unescape(rest)
		plain, rest, escaped = bytes.Cut(rest[size:], []byte{'\\'})
		text = append(utf8.AppendRune(text, r), plain...)
	}
	return string(text)
}

// unescape decodes what follows a backslash.
func unescape(data []byte) (r rune, size int) {
	if data[0] != 'u' {
		if i := strings.IndexByte(escapeLetters, data[0]); i >= 0 {
			return rune(escapedBytes[i]), 1
		}
		return rune(data[0]), 1
	}
	r = hexRune(data[1:5])
	if utf16.IsSurrogate(r) && bytes.HasPrefix(data[5:], []byte(`\u`)) {
		if pair := utf16.DecodeRune(r, hexRune(data[7:11])); pair != utf8.RuneError {
			return pair, 11
		}
	}
	return r, 5
}

func hexRune(digits []byte) rune {
	code, err := strconv.ParseUint(string(digits), 16, 16)
	if err != nil {
		return utf8.RuneError
	}
	return rune(code)
}

// spells reports whether a JSON string stands for text.
func spells(quoted []byte, text string) bool {
	if bytes.IndexByte(quoted, '\\') >= 0 {
		return unquote(quoted) == text
	}
	return string(quoted[1:len(quoted)-1]) == text
}
