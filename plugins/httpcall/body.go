package httpcall

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

const formType = "application/x-www-form-urlencoded"

func (c config) bodyKey() string {
	if c.Form != nil {
		return "form"
	}
	return "body"
}

// parseBody returns the pieces of the body, and gives h a Content-Type if it has none.
func (c config) parseBody(h headers) (pieces []sdk.Piece, err error) {
	switch {
	case c.Form == nil && !c.Body.IsSet():
		return nil, nil
	case c.Form != nil && c.Body.IsSet():
		return nil, errors.New("there is both a body and a form: keep one")
	case c.Method == "GET" || c.Method == "HEAD":
		return nil, fmt.Errorf("%s: a %s request has no body: give a method such as POST, or use query", c.bodyKey(), c.Method)
	case c.Form != nil:
		if media := h.mediaType(formType); media != formType && media != "" {
			return nil, fmt.Errorf("form: it is sent as %s, not %s: remove the Content-Type", formType, media)
		}
		return parseFields("form", c.Form)
	}
	switch c.Body.Type() {
	case sdk.TypeText:
		pieces, err = parseText(c.Body.String(), h.mediaType("text/plain; charset=utf-8"))
	case sdk.TypeMap, sdk.TypeList:
		if media := h.mediaType("application/json"); media == formType || isXML(media) || isMultipart(media) {
			return nil, fmt.Errorf("body: a map or a list is sent as JSON, not %s: use form, or write the body as text", media)
		}
		pieces, err = sdk.ParseJSONTemplate(c.Body)
	default:
		err = fmt.Errorf("%s is not text, a map or a list", c.Body.Brief())
	}
	return pieces, setting.Under("body", err)
}

// mediaType returns the Content-Type without its parameters, after setting it
// to fallback if there is none. It is empty if a placeholder decides it.
func (h headers) mediaType(fallback string) string {
	if len(h[contentType]) == 0 {
		h[contentType] = []sdk.Piece{{Text: fallback}}
	}
	media, _, hasParameters := strings.Cut(h[contentType][0].Text, ";")
	if !hasParameters && hasPlaceholder(h[contentType]) {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(media))
}

func isXML(media string) bool {
	return strings.HasSuffix(media, "/xml") || strings.HasSuffix(media, "+xml")
}
func isMultipart(media string) bool { return strings.HasPrefix(media, "multipart/") }

// parseText escapes the placeholders of a text body for its media type.
func parseText(source, media string) ([]sdk.Piece, error) {
	pieces, err := sdk.ParseTemplate(source)
	switch {
	case !hasPlaceholder(pieces):
		return pieces, err
	case media == "":
		return nil, errors.New("its values are escaped for its Content-Type: write that without a placeholder")
	case media == formType:
		return inURL.In(pieces), nil
	case strings.Contains(media, "json"):
		return placeInJSON(pieces)
	case isXML(media):
		return inXML.In(pieces), checkXML(pieces)
	case isMultipart(media):
		return nil, errors.New("a value cannot be escaped for a multipart body: use form, or a map for JSON")
	}
	return pieces, nil
}

// placeInJSON escapes a placeholder between quotes as text, and writes any other as a whole value.
func placeInJSON(pieces []sdk.Piece) (placed []sdk.Piece, err error) {
	// In sample, no stand-in is valid next to a digit, after a backslash or in a \u escape.
	var sample []byte
	quoted, escaped, quote := false, false, sdk.Piece{Text: `"`}
	for _, piece := range pieces {
		for _, c := range []byte(piece.Text) {
			quoted, escaped = quoted != (c == '"' && !escaped), c == '\\' && !escaped
		}
		switch {
		case piece.Literal():
			placed, sample = append(placed, piece), append(sample, piece.Text...)
		case quoted:
			piece.Place = sdk.InJSONString
			placed, sample = append(placed, piece), append(sample, 'x')
		case piece.Secret != "":
			piece.Place = sdk.InJSONString
			placed, sample = append(placed, quote, piece, quote), append(sample, "null"...)
		default:
			piece.Place = sdk.InJSON
			placed, sample = append(placed, piece), append(sample, "null"...)
		}
	}
	if !isJSON(string(sample)) {
		return nil, errors.New("it is not JSON with each placeholder inside a string or in place of a value: write the body as a map")
	}
	return placed, nil
}

// isJSON accepts one value, or one on each line.
func isJSON(text string) bool {
	for line := range strings.Lines(text) {
		if !json.Valid([]byte(line)) {
			return json.Valid([]byte(text))
		}
	}
	return true
}

// checkXML refuses placeholders where character references do not protect a value.
func checkXML(pieces []sdk.Piece) error {
	var before strings.Builder
	for _, piece := range pieces {
		switch before.WriteString(piece.Text); {
		case piece.Secret != "":
			return fmt.Errorf("secret.%s cannot be escaped for XML: send it in a header", piece.Secret)
		case piece.Path != nil && inMarkup(before.String()):
			return fmt.Errorf("{{ %s }} cannot be escaped there: put it in an element's text or a quoted attribute, outside CDATA and comments", piece.Path)
		}
	}
	return nil
}

// inMarkup reports whether XML ends in CDATA, a comment, or a tag outside its quotes.
func inMarkup(xml string) bool {
	for {
		_, rest, found := strings.Cut(xml, "<")
		if !found {
			return false
		}
		switch {
		case strings.HasPrefix(rest, "![CDATA["):
			_, xml, found = strings.Cut(rest, "]]>")
		case strings.HasPrefix(rest, "!--"):
			_, xml, found = strings.Cut(rest, "-->")
		default:
			xml, found = skipTag(rest)
		}
		if !found {
			return true
		}
	}
}

// skipTag returns what follows a tag. It reports false if the text ends in the tag, outside quotes.
func skipTag(tag string) (rest string, ok bool) {
	for {
		i := strings.IndexAny(tag, `>"'`)
		if i < 0 || tag[i] == '>' {
			return tag[i+1:], i >= 0
		}
		var closed bool
		if _, tag, closed = strings.Cut(tag[i+1:], tag[i:i+1]); !closed {
			return "", true
		}
	}
}
