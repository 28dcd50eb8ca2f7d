package engine

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// History lists an instance's records, oldest first. A page of large records may have fewer than its limit.
func (e *Engine) History(ctx context.Context, request api.HistoryRequest) (*api.Page[api.Record], error) {
	size, err := pageSize(request.Paging)
	if err != nil {
		return nil, err
	}
	id, err := e.exists(ctx, request.Instance)
	if err != nil {
		return nil, err
	}
	after := request.After
	if request.Cursor != "" {
		if after, err = strconv.Atoi(request.Cursor); err != nil || after < 0 {
			return nil, badCursor(request.Paging)
		}
	}
	rows, err := e.store.History(ctx, id, after, size+1)
	if err != nil {
		return nil, e.unread(ctx, err)
	}
	bytes := 0
	for _, row := range rows {
		bytes += len(row.Events)
	}
	header := kernel.Header{ID: id.String()}
	p := page(rows, size, func(row *store.Record) (api.Record, string) {
		record := api.Record{Number: row.Number, At: row.At, Command: row.Command}
		err = cmp.Or(err, kernel.Decode(row.Events, func(event *kernel.Event) {
			record.Events = append(record.Events, describeEvent(&header, event))
		}))
		return record, strconv.Itoa(row.Number)
	})
	if err != nil {
		return nil, fmt.Errorf("the instance %s cannot be read: %w", id, err)
	} else if bytes > store.HistoryPageBytes {
		p.Next = strconv.Itoa(p.Items[len(p.Items)-1].Number)
	}
	return p, nil
}
