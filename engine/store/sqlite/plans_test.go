package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/mattn/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// spied is a store that notes the text of every query.
type spied struct {
	*Store
	queries *sync.Map
}

func spyOn(s *Store, queries *sync.Map) (store.Store, error) {
	err := s.readers.Close()
	spy := spied{s, queries}
	s.readers = sql.OpenDB(spy.connector())
	return spy, err
}

func (s spied) Close() error {
	if s.writer != nil {
		for query := range s.writer.statements {
			s.queries.Store(query, true)
		}
	}
	return s.Store.Close()
}

func (s spied) connector() driver.Connector {
	return spyConnector{uri(s.path, "_query_only=on"), s.queries}
}

type spyConnector struct {
	uri     string
	queries *sync.Map
}

func (spyConnector) Driver() driver.Driver { return new(sqlite3.SQLiteDriver) }

func (c spyConnector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.Driver().Open(c.uri)
	return spyConn{conn, c.queries}, err
}

type spyConn struct {
	driver.Conn
	queries *sync.Map
}

func (c spyConn) Prepare(query string) (driver.Stmt, error) {
	c.queries.Store(query, true)
	return c.Conn.Prepare(query)
}

var (
	// slow is a step whose cost grows with the instances or their work.
	slow = regexp.MustCompile(`SCAN (instances|history|snapshots|incidents|jobs|subscriptions|messages|notifications|[ms])\b|TEMP B-TREE`)
	// unindexed are parts of the queries that may take one.
	unindexed = []string{
		selectInstance + " INDEXED BY",                                                          // a list, whose index depends on its filter
		"SELECT DISTINCT workflow_tenant", "WHERE workflow_tenant = ?", "DELETE FROM workflows", // only a change to the catalog
		"INDEXED BY messages_open WHERE state < 2 AND (triggers", // only recovery
	}
)

func TestEveryQueryOfTheSuiteSeeks(t *testing.T) {
	var queries sync.Map
	storetest.Run(t, func(t *testing.T) func() (store.Store, error) {
		path := newPath(t)
		return func() (store.Store, error) {
			s, err := Open(t.Context(), path, Options{})
			require.NoError(t, err)
			return spyOn(s, &queries)
		}
	})
	s, plans := open(t, newPath(t), Options{}), ""
next:
	for key := range queries.Range {
		query := key.(string)
		for _, part := range unindexed {
			if strings.Contains(query, part) {
				continue next
			}
		}
		actual := plan(t, s, query, make([]any, placeholders(t, s, query))...)
		plans += actual + "\n"
		assert.NotRegexp(t, slow, actual, query)
	}
	for _, want := range []string{
		"instances_by_wake ((wake_at,id)>(?,?))", "jobs_due (tenant=? AND topic=?)", "PRIMARY KEY ((instance,token)>(?,?))",
		"messages_open (tenant=? AND name=? AND key=?", "messages_by_id (tenant=? AND name=? AND key=? AND id=?)", "messages_to_forget (forget_at<?)",
		"subscriptions_by_channel (tenant=? AND name=? AND key=?)", "notifications_by_tenant (tenant=? AND rowid>?)", "INDEX schedules_due",
	} {
		assert.Contains(t, plans, want)
	}
}

func placeholders(t *testing.T, s *Store, query string) int {
	statement, err := s.writer.driver.Prepare(query)
	require.NoError(t, err)
	defer statement.Close()
	return statement.NumInput()
}

func TestALeaseSeeks(t *testing.T) {
	s := open(t, newPath(t), Options{})
	for want, lease := range map[string]*store.Lease{
		"SEARCH jobs USING INDEX jobs_due (tenant=? AND topic=? AND due_at<?)": {},
		"SEARCH jobs USING PRIMARY KEY (instance=? AND token=?)":               {Only: store.JobRef{Instance: uuid.New()}},
	} {
		query, args := selectDue(lease)
		assert.Equal(t, want, plan(t, s, query, args...))
	}
}
