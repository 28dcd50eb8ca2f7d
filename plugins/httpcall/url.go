package httpcall

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// address is a URL, cut where a value could otherwise change its structure.
type address struct {
	// base is the scheme and the host. One that a value gives may go on.
	base     setting.Parsed[string]
	segments []segment
	query    *sdk.Template
}

// segment is what follows one slash of the path.
type segment struct {
	*sdk.Template
	names string // of the values in it
}

var errHost = errors.New("a placeholder cannot be a part of the scheme or the host: " +
	"write them out and end them with /, or start the URL with a variable that holds both, as in {{ global.api }}/orders")

func bindURL(s *sdk.Setup, source string, fields map[string]sdk.Value) (*address, error) {
	added, err := parseFields("query", fields)
	if err != nil {
		return nil, err
	}
	base, rest, err := cutBase(source)
	if err != nil {
		return nil, setting.Under("url", err)
	}
	path, query, _ := cut(encodePieces(rest, urlSyntax), "?")
	if len(query) > 0 && len(added) > 0 {
		query = append(query, sdk.Piece{Text: "&"})
	}
	a := &address{query: s.Bind(append(query, added...))}
	_, path, more := cut(path, "/")
	for more {
		var pieces []sdk.Piece
		pieces, path, more = cut(path, "/")
		a.segments = append(a.segments, segment{s.Bind(pieces), namesIn(pieces)})
	}
	a.base, err = setting.Render(s.Bind([]sdk.Piece{base}), "url", a.parseBase)
	return a, err
}

// cutBase parses a URL into the piece that gives its base, and the rest, which
// is empty or starts with / or ?.
func cutBase(source string) (base sdk.Piece, rest []sdk.Piece, err error) {
	if strings.Contains(source, "#") {
		return base, nil, errors.New("a fragment is never sent: remove it, or write # as %23")
	}
	pieces, err := sdk.ParseTemplate(source)
	if err != nil {
		return base, nil, err
	}
	base, rest = pieces[0], pieces[1:]
	if _, _, tail := splitURL(base.Text); tail != "" {
		base.Text, rest = strings.TrimSuffix(base.Text, tail), slices.Insert(rest, 0, sdk.Piece{Text: tail})
	}
	switch {
	case base.Secret != "":
		err = errors.New("a secret cannot give the host: write the host out, and put the secret in the path, the query or a header")
	case len(rest) > 0 && strings.IndexAny(rest[0].Text, "/?") != 0:
		err = errHost
	}
	return base, rest, err
}

func splitURL(text string) (scheme, host, tail string) {
	scheme, host, _ = strings.Cut(text, "://")
	if i := strings.IndexAny(host, "/?"); i >= 0 {
		host, tail = host[:i], host[i:]
	}
	return scheme, host, tail
}

func (a *address) parseBase(text string) (string, error) {
	sent, _, _ := strings.Cut(text, "#")
	scheme, host, tail := splitURL(sent)
	scheme, problem := strings.ToLower(scheme), ""
	switch {
	case scheme != "http" && scheme != "https":
		problem = "does not start with http:// or https://"
	case strings.Contains(host, "@"):
		// The URL is left out of the message, since it may hold a password.
		return "", errors.New("a URL cannot hold a user or a password: send an Authorization header")
	case !madeOf(host, ".-_:[]"):
		problem = "has no valid host"
	case len(a.segments) > 0 && sent != text, len(a.segments) > 0 && strings.Contains(tail, "?"):
		problem = "has a query or a fragment, so no path can follow it"
	case len(a.segments) > 0:
		tail = strings.TrimSuffix(tail, "/")
	}
	if problem != "" {
		return "", fmt.Errorf("%s %s", sdk.Text(text).Brief(), problem)
	}
	return scheme + "://" + host + percentEncode(tail, urlSyntax), nil
}

func (a *address) render() (abi.Text, error) {
	base, err := a.base()
	if err != nil {
		return nil, err
	}
	url := abi.Text{{Text: base}}
	for _, s := range a.segments {
		parts, err := s.render()
		if err != nil {
			return nil, setting.Under("url", err)
		}
		url = extend(url, "/", parts)
	}
	query, err := a.query.Parts()
	switch {
	case len(query) == 0:
		return url, setting.Under("query", err)
	case strings.Contains(base, "?"):
		return extend(url, "&", query), nil
	}
	return extend(url, "?", query), nil
}

// render refuses to let values make a segment that servers drop or climb by.
// No escape would help, since they read %2E as a dot.
func (s segment) render() (abi.Text, error) {
	parts, err := s.Parts()
	if err != nil || s.names == "" || len(parts) > 1 {
		return parts, err
	}
	only := cmp.Or(parts...)
	if only.Secret == "" && (only.Text == "" || only.Text == "." || only.Text == "..") {
		return nil, fmt.Errorf("%s gives the segment %q, which would change the path", s.names, only.Text)
	}
	return parts, nil
}

// extend appends a separator and parts, with neighboring text as one part.
func extend(text abi.Text, separator string, parts abi.Text) abi.Text {
	for _, part := range slices.Insert(parts, 0, abi.Part{Text: separator}) {
		if last := &text[len(text)-1]; last.Secret == "" && part.Secret == "" {
			last.Text += part.Text
		} else {
			text = append(text, part)
		}
	}
	return text
}

// cut is strings.Cut for the literal text of pieces.
func cut(pieces []sdk.Piece, separator string) (before, after []sdk.Piece, found bool) {
	for i, piece := range pieces {
		if head, tail, found := strings.Cut(piece.Text, separator); found {
			if after = slices.Clone(pieces[i+1:]); tail != "" {
				after = slices.Insert(after, 0, sdk.Piece{Text: tail})
			}
			return append(pieces[:i:i], sdk.Piece{Text: head}), after, true
		}
	}
	return pieces, nil, false
}

func namesIn(pieces []sdk.Piece) string {
	var names []string
	for _, piece := range pieces {
		if piece.Path != nil {
			names = append(names, piece.Path.String())
		}
	}
	return strings.Join(names, " with ")
}
