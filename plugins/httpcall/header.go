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

// headers are templates, by canonical name.
type headers map[string][]sdk.Piece

const contentType = "Content-Type"

// managed are the headers that say where a request goes and how it is framed.
var managed = []string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade"}

var inHeader = sdk.Place{Append: func(dst []byte, v sdk.Value) ([]byte, error) {
	text := v.String()
	return append(dst, text...), checkHeaderText(text)
}}

func checkHeaderText(text string) error {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }) {
		return errors.New("a header cannot hold a line break or another control character")
	}
	return nil
}

func parseHeaders(given map[string]sdk.Value) (headers, error) {
	h := headers{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if err := h.add(name, given[name]); err != nil {
			return nil, setting.Under("headers."+name, err)
		}
	}
	return h, nil
}

func (h headers) add(name string, v sdk.Value) error {
	if !madeOf(name, "!#$%&'*+-.^_`|~") {
		return fmt.Errorf("%q is not the name of a header", name)
	}
	name = canonical(name)
	if _, twice := h[name]; twice {
		return errors.New("it is given twice: names of headers ignore case")
	}
	if slices.Contains(managed, name) {
		return errors.New("the engine sets it: remove it")
	}
	pieces, err := parseScalar(v)
	if err != nil {
		return err
	}
	h[name] = inHeader.In(pieces)
	return checkHeaderText(v.String())
}

func canonical(name string) string {
	letters := []byte(strings.ToLower(name))
	for i, c := range letters {
		if c >= 'a' && c <= 'z' && (i == 0 || letters[i-1] == '-') {
			letters[i] -= 'a' - 'A'
		}
	}
	return string(letters)
}

func (h headers) bind(s *sdk.Setup) func() (map[string]abi.Text, error) {
	names := slices.Sorted(maps.Keys(h))
	templates := make([]*sdk.Template, len(names))
	for i, name := range names {
		templates[i] = s.Bind(h[name])
	}
	return func() (_ map[string]abi.Text, err error) {
		rendered := make(map[string]abi.Text, len(names))
		for i, name := range names {
			if rendered[name], err = templates[i].Parts(); err != nil {
				return nil, setting.Under("headers."+name, err)
			}
		}
		return rendered, nil
	}
}
