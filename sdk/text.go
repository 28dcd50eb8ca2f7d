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
	return append(appendEscaped(append(dst, '"'), s), '"')
}

// appendEscaped appends s as the inside of a JSON string.
func appendEscaped(dst []byte, s string) []byte {
	for {
		plain := 0
		for plain < len(s) && isPlain(s[plain]) {
			plain++
		}
		if dst = append(dst, s[:plain]...); plain == len(s) {
			return dst
		}
		r, size := utf8.DecodeRuneInString(s[plain:])
		dst, s = appendSpecial(dst, r), s[plain+size:]
	}
}

func isPlain(c byte) bool { return c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' }

func appendSpecial(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	if r >= utf8.RuneSelf {
		return utf8.AppendRune(dst, r)
	}
	if i := strings.IndexByte(escapedBytes, byte(r)); i >= 0 {
		return append(dst, '\\', escapeLetters[i])
	}
	return append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xf])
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
