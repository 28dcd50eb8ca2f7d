package scenario

import (
	"context"
	"slices"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// expectStatuses expects all the statuses that the instance has shown, in order.
func expectStatuses(key string, written *document.Node) check {
	expected := texts(written)
	return func(ctx context.Context, i *inspection) error {
		events, err := i.events(ctx, i.instance.ID, "status")
		var found []string
		for _, event := range events {
			found = append(found, event.Status)
		}
		if !slices.Equal(found, expected) {
			i.differs(key, expected, found)
		}
		return err
	}
}

// expectEmitted expects all the instance's notifications, in order, each matched on the fields given.
func expectEmitted(key string, written *document.Node) check {
	var expected []value.JSON
	for _, item := range written.Each() {
		item.Fields("node", "tag", "message", "data")
		expected = append(expected, item.JSON())
	}
	return func(ctx context.Context, i *inspection) error {
		events, err := i.events(ctx, i.instance.ID, "emitted")
		var found []value.JSON
		for _, e := range events {
			members := []value.Member{{Name: "node", Value: value.Text(e.Node)}, {Name: "tag", Value: value.Text(e.Tag)}, {Name: "message", Value: value.Text(e.Message)}}
			if e.Value != "" {
				members = append(members, value.Member{Name: "data", Value: value.JSON(e.Value)})
			}
			found = append(found, value.Object(members))
		}
		if !slices.EqualFunc(expected, found, hasAll) {
			i.differs(key, value.List(expected), value.List(found))
		}
		return err
	}
}

// hasAll reports whether an object has each member of another.
func hasAll(members, object value.JSON) bool {
	for name, member := range members.Members {
		if !value.Equal(member, object.At(name)) {
			return false
		}
	}
	return true
}

// expectInstances expects how many instances of some workflows are stored, in all tenants.
func expectInstances(key string, written *document.Node) check {
	entries, expected := notEmpty(written, written.Entries()), map[string]int{}
	for _, entry := range entries {
		expected[entry.Name] = entry.Value.Count()
	}
	return func(ctx context.Context, i *inspection) error {
		for _, entry := range entries {
			if _, err := i.Definition(ctx, entry.Name, 0); err != nil {
				return err
			}
			found := 0
			for _, tenant := range i.tenants {
				for request := (api.InstancesRequest{Workflow: entry.Name}); ; {
					page, err := i.Instances(api.WithTenant(ctx, tenant), request)
					if err != nil {
						return err
					}
					if found, request.Cursor = found+len(page.Items), page.Next; page.Next == "" {
						break
					}
				}
			}
			if found != expected[entry.Name] {
				i.differs(key+"."+entry.Name, expected[entry.Name], found)
			}
		}
		return nil
	}
}
