package cli

import (
	"context"
	"time"

	"github.com/braid-engine/braid/api"
)

// news finds the notifications and the incidents that a command has not seen yet.
type news struct {
	*app
	service   api.Service
	cursor    string
	incidents map[string]bool
}

// newNotifications returns those since the last call, or since the command began. It waits some time for one.
func (n *news) newNotifications(ctx context.Context, wait time.Duration) ([]api.Notification, error) {
	for found := []api.Notification{}; ; {
		page, err := n.service.Notifications(ctx, api.NotificationsRequest{Wait: wait, Paging: api.Paging{Cursor: n.cursor, Limit: api.MaxPageSize}})
		if err != nil {
			return nil, err
		}
		for _, notification := range page.Items {
			if n.cursor = notification.Cursor; !notification.At.Before(n.began) {
				found = append(found, notification)
			}
		}
		if page.Next == "" {
			return found, nil
		}
	}
}

func (n *news) printNotifications(notifications []api.Notification) {
	for _, notification := range notifications {
		n.out.line("%s", join(n.notificationRow(notification), "  "))
	}
}

// newIncidents returns the open incidents that were not open at the last call.
func (n *news) newIncidents(ctx context.Context) ([]api.Incident, error) {
	found, open := []api.Incident{}, map[string]bool{}
	for incident, err := range every(func(paging api.Paging) (*api.Page[api.Incident], error) {
		return n.service.Incidents(ctx, api.IncidentsRequest{Paging: paging})
	}) {
		if err != nil {
			return nil, err
		} else if open[incident.ID] = true; !n.incidents[incident.ID] {
			found = append(found, *incident)
		}
	}
	n.incidents = open
	return found, nil
}

func (n *news) printIncidents(ctx context.Context, incidents []api.Incident) error {
	for _, incident := range incidents[:min(len(incidents), mostShown)] {
		instance, err := n.service.Instance(ctx, incident.Instance)
		if err != nil {
			return err
		}
		g, err := n.graphOf(ctx, n.service, instance.Workflow, instance.Version)
		if err != nil {
			return err
		}
		n.printIncident(&incident, place{instance, g, sprint(" in %s", instance.Workflow)})
	}
	n.printMoreIncidents(len(incidents))
	return nil
}
