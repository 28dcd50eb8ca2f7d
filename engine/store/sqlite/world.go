package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/engine/store"
)

// leased picks the job ?1, ?2 if it has the lease ?3 at the time ?4.
const leased = `instance = ?1 AND token = ?2 AND lease = ?3 AND due_at > ?4`

func (w *writer) wait(in *store.Instance, c store.WaitChange) {
	switch id := in.ID[:]; c.Op {
	case store.OpenJob:
		j := c.Job
		w.exec(`INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, false)`,
			id, c.ID, j.Lease, j.Tenant, j.Topic, j.Node, microsOf(j.DueAt), j.Worker, j.Offers)
	case store.CloseJob:
		w.exec(`DELETE FROM jobs WHERE instance = ? AND token = ?`, id, c.ID)
	case store.HoldJob, store.ReleaseJob:
		w.exec(`UPDATE jobs SET held = ? WHERE instance = ? AND token = ?`, c.Op == store.HoldJob, id, c.ID)
	case store.Subscribe:
		s := c.Subscription
		w.exec(`INSERT INTO subscriptions VALUES (NULL, ?, ?, ?, ?, ?, ?)`, id, c.ID, in.Tree[:], s.Tenant, s.Name, s.Key)
	case store.Unsubscribe:
		w.exec(`DELETE FROM subscriptions WHERE instance = ? AND wait = ?`, id, c.ID)
	}
}

func scanJob(rows *sql.Rows, j *store.Job) error {
	return rows.Scan(&j.Instance, &j.Token, &j.Lease, &j.Tenant, &j.Topic, &j.Node, micros{&j.DueAt}, &j.Worker, &j.Offers, &j.Held)
}

func selectDue(l *store.Lease) (query string, args []any) {
	const due = ` WHERE tenant = ? AND topic = ? AND due_at <= ? AND NOT held`
	args = []any{l.Queue.Tenant, l.Queue.Topic, microsOf(l.Now)}
	if l.Only.Instance != uuid.Nil {
		return `SELECT * FROM jobs` + due + ` AND instance = ? AND token = ? LIMIT ?`,
			append(args, l.Only.Instance[:], l.Only.Token, l.Most)
	}
	return `SELECT * FROM jobs` + due + ` ORDER BY due_at LIMIT ?`, append(args, l.Most)
}

func (w *writer) lease(l *store.Lease) {
	if l.Jobs = nil; w.err == nil {
		query, args := selectDue(l)
		l.Jobs, w.err = list(context.Background(), w.conn, scanJob, query, args...)
	}
	for i := range l.Jobs {
		j := &l.Jobs[i]
		j.Lease, j.DueAt, j.Worker, j.Offers = l.Lease, l.Until, l.Worker, j.Offers+1
		w.exec(`UPDATE jobs SET lease = ?, due_at = ?, worker = ?, offers = ? WHERE instance = ? AND token = ?`,
			j.Lease, microsOf(j.DueAt), j.Worker, j.Offers, j.Instance[:], j.Token)
	}
}

// Jobs implements store.Store.
func (s *Store) Jobs(ctx context.Context, f store.JobFilter) ([]store.Job, error) {
	if f.Due {
		return list(ctx, s.readers, scanJob, `SELECT * FROM jobs WHERE tenant = ? AND topic = ? AND NOT held ORDER BY due_at LIMIT ?`, f.Tenant, f.Topic, f.Limit)
	}
	return list(ctx, s.readers, scanJob, `SELECT * FROM jobs WHERE (instance, token) > (?1, ?2) AND +tenant = ?3 AND ?4 IN ('', topic)
		ORDER BY instance, token LIMIT ?5`, f.After.Instance[:], f.After.Token, f.Tenant, f.Topic, f.Limit)
}

func (w *writer) post(m *store.Message) error {
	if m.ID != "" {
		const same = ` FROM messages WHERE tenant = ? AND name = ? AND key = ? AND id = ? AND id <> ''`
		if w.holds(`SELECT EXISTS (SELECT 1`+same+` AND forget_at > ?)`, m.Tenant, m.Name, m.Key, m.ID, microsOf(m.At)) {
			return store.ErrDuplicate
		}
		w.exec(`DELETE`+same, m.Tenant, m.Name, m.Key, m.ID)
	}
	m.Number = w.insert(`INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?)`,
		m.Tenant, m.Name, m.Key, m.ID, m.Triggers, microsOf(m.At), microsOf(m.ExpiresAt), microsOf(m.ForgetAt), m.Payload)
	return nil
}

func (w *writer) move(number int64, from, to store.MessageState) bool {
	switch {
	case to == store.Kept || to == store.Starting:
		return w.exec(`UPDATE messages SET state = ? WHERE number = ? AND state = ?`, int(to), number, int(from)) > 0
	case to == store.Consumed && w.exec(`UPDATE messages SET state = 2, payload = '' WHERE number = ? AND state = ? AND id <> ''`, number, int(from)) > 0:
		return true
	}
	return w.exec(`DELETE FROM messages WHERE number = ? AND state = ?`, number, int(from)) > 0
}

func scanMessage(rows *sql.Rows, m *store.Message) error {
	return rows.Scan(&m.Number, &m.Tenant, &m.Name, &m.Key, &m.ID, &m.State, &m.Triggers, micros{&m.At}, micros{&m.ExpiresAt}, micros{&m.ForgetAt}, &m.Payload)
}

// Match implements store.Store.
func (s *Store) Match(ctx context.Context, c store.Channel, now time.Time) (message *store.Message, subscription *store.Subscription, err error) {
	err = s.consistently(ctx, func(q querier) error {
		message, err = one(ctx, q, scanMessage, `SELECT * FROM messages INDEXED BY messages_open
			WHERE tenant = ? AND name = ? AND key = ? AND state < 2 AND state = 0 AND expires_at >= ? ORDER BY number LIMIT 1`,
			c.Tenant, c.Name, c.Key, microsOf(now))
		if err == nil {
			subscription, err = one(ctx, q, func(rows *sql.Rows, s *store.Subscription) error {
				s.Channel = c
				return rows.Scan(&s.Instance, &s.Tree, &s.Wait)
			}, `SELECT instance, tree, wait FROM subscriptions WHERE tenant = ? AND name = ? AND key = ? ORDER BY wait < 0, position LIMIT 1`,
				c.Tenant, c.Name, c.Key)
		}
		return err
	})
	return message, subscription, err
}

// Kept implements store.Store.
func (s *Store) Kept(ctx context.Context, message int64) (kept bool, err error) {
	err = s.readers.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM messages WHERE number = ? AND state = 0)`, message).Scan(&kept)
	return kept, err
}

// Unsettled implements store.Store.
func (s *Store) Unsettled(ctx context.Context) ([]store.Message, error) {
	messages, err := list(ctx, s.readers, scanMessage, `SELECT * FROM messages m INDEXED BY messages_open WHERE state < 2 AND (triggers
		OR EXISTS (SELECT 1 FROM subscriptions s WHERE s.tenant = m.tenant AND s.name = m.name AND s.key = m.key))`)
	slices.SortFunc(messages, func(a, b store.Message) int { return cmp.Compare(a.Number, b.Number) })
	return messages, err
}

// Alarms implements store.Store.
func (s *Store) Alarms(ctx context.Context, after store.Alarm, limit int) ([]store.Alarm, error) {
	return list(ctx, s.readers, func(rows *sql.Rows, a *store.Alarm) error { return rows.Scan(micros{&a.At}, &a.Instance, &a.Tree) },
		`SELECT wake_at, id, coalesce(tree, id) FROM instances INDEXED BY instances_by_wake
		WHERE (wake_at, id) > (?, ?) AND wake_at > 0 ORDER BY wake_at, id LIMIT ?`, microsOf(after.At), after.Instance[:], limit)
}

// Schedules implements store.Store.
func (s *Store) Schedules(ctx context.Context, limit int) ([]store.Schedule, error) {
	return list(ctx, s.readers, func(rows *sql.Rows, s *store.Schedule) error {
		return rows.Scan(&s.Owner, &s.Name, &s.Key, micros{&s.NextAt}, &s.Last)
	}, `SELECT * FROM schedules ORDER BY next_at LIMIT ?`, limit)
}

func (w *writer) advance(a *store.Advance) error {
	const due = ` WHERE tenant = ?1 AND name = ?2 AND key = ?3 AND next_at = ?4`
	if a.NextAt.IsZero() {
		return staleUnless(w.exec(`DELETE FROM schedules`+due, a.Owner, a.Name, a.Key, microsOf(a.Was)) > 0)
	}
	return staleUnless(w.exec(`UPDATE schedules SET next_at = ?5, last = ?6`+due, a.Owner, a.Name, a.Key, microsOf(a.Was), microsOf(a.NextAt), a.Last[:]) > 0)
}

// Notifications implements store.Store.
func (s *Store) Notifications(ctx context.Context, tenant string, after int64, limit int) ([]store.Notification, error) {
	return list(ctx, s.readers, func(rows *sql.Rows, n *store.Notification) error {
		return rows.Scan(&n.Position, &n.Instance, &n.Workflow, &n.Node, micros{&n.At}, &n.Tag, &n.Message, &n.Data)
	}, `SELECT position, instance, workflow, node, at, tag, message, data FROM notifications
		WHERE tenant = ? AND position > ? ORDER BY position LIMIT ?`, tenant, after, limit)
}
