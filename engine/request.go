package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// The id of a token or an incident is that of its instance, a mark and a number.
const (
	tokenMark    = ".t"
	incidentMark = ".i"
)

func parseInstance(id string) (uuid.UUID, error) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return uuid.Nil, api.Errorf(api.NotFound, "there is no instance %q; an instance's id is a UUID", value.Shorten(id, 80))
	} else if parsed == uuid.Nil {
		return uuid.Nil, noInstance(id)
	}
	return parsed, nil
}

func noInstance(id string) error { return api.Errorf(api.NotFound, "there is no instance %s", id) }

func parsePart(id, mark string) (instance uuid.UUID, number uint64, ok bool) {
	before, after, _ := strings.Cut(id, mark)
	instance, idErr := uuid.Parse(before)
	number, numberErr := strconv.ParseUint(after, 10, 63)
	return instance, number, idErr == nil && numberErr == nil && number > 0
}

// parseTarget reads what a signal or a cancel names. A token's id is enough without its instance's.
func parseTarget(instance, token, node string) (uuid.UUID, kernel.Target, error) {
	target := kernel.Target{Node: node}
	if token == "" {
		id, err := parseInstance(instance)
		return id, target, err
	}
	id, number, ok := parsePart(token, tokenMark)
	if !ok {
		return id, target, api.Errorf(api.Invalid, "%q is not the id of a token, which is that of its instance with .t and a number", value.Shorten(token, 80))
	}
	if named, err := uuid.Parse(instance); instance != "" && (err != nil || named != id) {
		return id, target, api.Errorf(api.Invalid, "the token %s is not one of the instance %s", token, value.Shorten(instance, 80))
	}
	target.Token = number
	return id, target, nil
}

// members reads a caller's variables, sorted by name.
func members(values api.Values, inputs workflow.Contract) ([]value.Member, error) {
	list := make([]value.Member, 0, len(values))
	for name, given := range values {
		_, typed := given.(api.Typed)
		v, err := valueOf(given, typed && inputs.TakesText(name))
		if err != nil {
			return nil, api.Errorf(api.Invalid, "the value of %s cannot be used: %v", value.Shorten(name, 80), err)
		}
		list = append(list, value.Member{Name: name, Value: v})
	}
	slices.SortFunc(list, func(a, b value.Member) int { return cmp.Compare(a.Name, b.Name) })
	return list, nil
}

func payloadOf(given any) (value.JSON, error) {
	if given == nil {
		return value.Unset, nil
	}
	payload, err := valueOf(given, false)
	if err != nil {
		return value.Unset, api.Errorf(api.Invalid, "the payload is not valid JSON: %v", err)
	}
	return payload, nil
}

func valueOf(given any, isText bool) (value.JSON, error) {
	switch given := given.(type) {
	case api.JSON:
		return value.Parse(string(given))
	case api.Typed:
		// What is JSON but for a member that is given twice was not meant as text.
		if !isText && json.Valid([]byte(given)) {
			return value.Parse(string(given))
		}
		return value.Of(string(given))
	}
	return value.Of(given)
}

var refusalCodes = map[kernel.Reason]api.Code{
	kernel.Invalid: api.Invalid, kernel.NotFound: api.NotFound, kernel.Conflict: api.Conflict,
}

// refusalOf turns the kernel's refusal into the API's.
func refusalOf(err error) error {
	if refusal, ok := errors.AsType[*kernel.Refusal](err); ok {
		return &api.Error{Code: refusalCodes[refusal.Reason], Message: refusal.Message}
	}
	return err
}

// pageSize returns the size of the page that is asked for.
func pageSize(paging api.Paging) (int, error) {
	if paging.Limit < 0 || paging.Limit > api.MaxPageSize {
		return 0, api.Errorf(api.Invalid, "a page has from 1 to %d items, and not %d", api.MaxPageSize, paging.Limit)
	}
	return cmp.Or(paging.Limit, api.DefaultPageSize), nil
}

func badCursor(paging api.Paging) error {
	return api.Errorf(api.Invalid, "%q is not a cursor of this list", value.Shorten(paging.Cursor, 80))
}
