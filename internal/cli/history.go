package cli

import (
	"context"
	"strconv"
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

const exactly = "2006-01-02 15:04:05.000 MST"

func (a *app) printRecord(record *api.Record) {
	a.out.line("%d  %s  %s", record.Number, record.At.Local().Format(exactly), a.out.paint(bold, record.Command))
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
	var parts []painted
	add := func(format, text string) {
		if text != "" {
			parts = append(parts, sprint(format, value.Shorten(text, size)))
		}
	}
	if e.Index != nil && e.Kind == "item" {
		add("%s", strconv.Itoa(*e.Index))
	} else if e.Index != nil {
		add("timer %s", strconv.Itoa(*e.Index))
	}
	for _, text := range []string{e.PluginKind, e.Plugin, e.Call} {
		add("%s", text)
	}
	add("(%s)", e.Branch)
	for _, text := range []string{
		string(e.Answer), e.For, string(e.Detail), e.Child, e.Status, e.Tag, e.Outcome, string(e.Payload), e.Code,
		e.IncidentKind, string(e.Action), string(e.State), e.Message, string(e.Value),
	} {
		add("%s", text)
	}
	if !e.At.IsZero() {
		add("due %s", e.At.Local().Format(exactly))
	} else if e.Kind == "armed" {
		add("%s", "is off")
	}
	if e.Kind == "spawned" || e.Kind == "item" {
		_, token, _ := strings.Cut(e.Sent[0].Token, ".")
		add("as %s", token)
	}
	return join(parts, " ")
}
