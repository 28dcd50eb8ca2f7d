package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "history ID",
		Short:             "List everything that happened in an instance, with each plugin's answer",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(recentInstances)),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
			var all api.Page[api.Record]
			for record, err := range api.Records(ctx, service, api.HistoryRequest{Instance: args[0]}) {
				if err != nil {
					return err
				}
				if a.json {
					all.Items = append(all.Items, record)
				} else {
					a.printRecord(&record)
				}
			}
			if a.json {
				a.out.document(all)
			}
			return nil
		}),
	}
}

func (a *app) printRecord(record *api.Record) {
	a.out.line("%d  %s  %s", record.Number, record.At.Local().Format("2006-01-02 15:04:05.000 MST"), a.out.paint(bold, record.Command))
	rows := make([][]painted, len(record.Events))
	for i := range record.Events {
		e := &record.Events[i]
		_, token, _ := strings.Cut(e.Token, ".")
		rows[i] = []painted{a.out.paint(dim, token), plain(e.Node), plain(e.Kind), details(e)}
	}
	a.out.table("  ", rows)
}

func details(e *api.Event) painted {
	const size = 300
	switch e.Kind {
	case "set":
		return describeWrite(e, size)
	case "left":
		return "→ " + sentTo(e)
	}
	var branch string
	if e.Branch != "" {
		branch = "(" + e.Branch + ")"
	}
	var parts []painted
	for _, part := range []string{
		e.PluginKind, e.Plugin, e.Call, branch, string(e.Answer), e.Outcome, string(e.Payload),
		e.IncidentKind, string(e.Action), string(e.State), e.Message,
	} {
		parts = append(parts, plain(value.Shorten(part, size)))
	}
	return join(parts, " ")
}
