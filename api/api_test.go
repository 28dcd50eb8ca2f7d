package api_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

func TestJSONKeepsItsDigits(t *testing.T) {
	const text = `{"id":3544790567247868102,"price":1.50}`
	var variables map[string]api.JSON
	require.NoError(t, json.Unmarshal([]byte(text), &variables))
	again, err := json.Marshal(variables)
	require.NoError(t, err)
	assert.Equal(t, text, string(again))

	var price any
	require.NoError(t, variables["price"].Decode(&price))
	assert.Equal(t, json.Number("1.50"), price)
	assert.Error(t, variables["missing"].Decode(&price))
}

func TestValuesThatAreReadFromJSONKeepTheirDigits(t *testing.T) {
	var request api.StartRequest
	require.NoError(t, json.Unmarshal([]byte(`{"variables":{"id":3544790567247868102,"none":null}}`), &request))
	assert.Equal(t, api.Values{"id": api.JSON("3544790567247868102"), "none": api.JSON("null")}, request.Variables)
	assert.Error(t, json.Unmarshal([]byte(`{"variables":[1]}`), &request))
}

func TestTenant(t *testing.T) {
	assert.Equal(t, api.DefaultTenant, api.Tenant(t.Context()))
	assert.Equal(t, api.DefaultTenant, api.Tenant(api.WithTenant(t.Context(), "")), "the empty name is that of what is shared")
	assert.Equal(t, "acme", api.Tenant(api.WithTenant(t.Context(), "acme")))
}

func TestCodeOf(t *testing.T) {
	assert.Equal(t, api.Conflict, api.CodeOf(fmt.Errorf("wrapped: %w", api.Errorf(api.Conflict, "taken"))))
	assert.Empty(t, api.CodeOf(errors.ErrUnsupported))
}

// twoPages has a history that fails at its third page.
type twoPages struct{ api.Service }

func (twoPages) History(_ context.Context, request api.HistoryRequest) (*api.Page[api.Record], error) {
	if len(request.Cursor) == 2 {
		return nil, errors.ErrUnsupported
	}
	return &api.Page[api.Record]{Items: []api.Record{{Number: len(request.Cursor) + 1}}, Next: request.Cursor + "+"}, nil
}

func TestRecordsFollowPagesUntilAnError(t *testing.T) {
	var yielded []any
	for record, err := range api.Records(t.Context(), twoPages{}, api.HistoryRequest{}) {
		yielded = append(yielded, record.Number, err)
	}
	assert.Equal(t, []any{1, nil, 2, nil, 0, errors.ErrUnsupported}, yielded)
}
