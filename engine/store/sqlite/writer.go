package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// writer is the one connection that writes.
type writer struct {
	db         *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	// err is the first error of the transaction. Statements after it do nothing.
	err error
}

// pragmas are read back, since the driver ignores a setting that it does not know.
var pragmas = []struct {
	name, value string
	set         bool
}{
	{"journal_mode", "wal", false},
	{"synchronous", "2", false}, // FULL
	{"foreign_keys", "1", false},
	{"fullfsync", "1", true}, // on macOS a plain fsync leaves the data in the drive's cache
	{"checkpoint_fullfsync", "1", true},
	{"cache_size", "-16384", true},
	{"wal_autocheckpoint", "4000", true},
	{"journal_size_limit", "67108864", true},
}

func connect(ctx context.Context, uri string) (*writer, error) {
	db, err := sql.Open("sqlite3", uri)
	if err != nil {
		return nil, err
	}
	w := &writer{db: db, statements: map[string]*sql.Stmt{}}
	if w.conn, err = db.Conn(ctx); err == nil {
		err = w.configure(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

func (w *writer) configure(ctx context.Context) error {
	for _, pragma := range pragmas {
		if pragma.set {
			if _, err := w.conn.ExecContext(ctx, "PRAGMA "+pragma.name+" = "+pragma.value); err != nil {
				return err
			}
		}
		var actual string
		if err := w.conn.QueryRowContext(ctx, "PRAGMA "+pragma.name).Scan(&actual); err != nil {
			return err
		} else if actual != pragma.value {
			return fmt.Errorf("its %s is %s, and must be %s", pragma.name, actual, pragma.value)
		}
	}
	return nil
}

func (w *writer) transact(write func(*writer) error) error {
	w.err = nil
	w.exec("BEGIN IMMEDIATE")
	if w.err == nil {
		refusal := write(w) // which sets w.err, and so must come before that is read
		w.err = errors.Join(refusal, w.err)
	}
	w.exec("COMMIT")
	if w.err != nil {
		// After some errors SQLite has rolled back by itself, and this fails.
		_, _ = w.conn.ExecContext(context.Background(), "ROLLBACK")
	}
	return w.err
}

// statement returns a query prepared, or nil after an error. No caller's context
// interrupts one: the transaction is that of many callers.
func (w *writer) statement(query string) *sql.Stmt {
	if w.err != nil {
		return nil
	}
	statement := w.statements[query]
	if statement == nil {
		if statement, w.err = w.conn.PrepareContext(context.Background(), query); w.err == nil {
			w.statements[query] = statement
		}
	}
	return statement
}

// run runs a statement, and returns how many rows it changed and the last that it added.
func (w *writer) run(query string, args []any) (changed, added int64) {
	if statement := w.statement(query); statement != nil {
		var result sql.Result
		if result, w.err = statement.ExecContext(context.Background(), args...); w.err == nil {
			changed, _ = result.RowsAffected() // this driver always knows both
			added, _ = result.LastInsertId()
		}
	}
	return changed, added
}

func (w *writer) exec(query string, args ...any) (changed int64) {
	changed, _ = w.run(query, args)
	return changed
}

func (w *writer) insert(query string, args ...any) (rowid int64) {
	_, rowid = w.run(query, args)
	return rowid
}

// holds reports whether a query for one boolean gives true.
func (w *writer) holds(query string, args ...any) (answer bool) {
	if statement := w.statement(query); statement != nil {
		w.err = statement.QueryRowContext(context.Background(), args...).Scan(&answer)
	}
	return answer
}

func (w *writer) close() error {
	var errs []error
	for _, statement := range w.statements {
		errs = append(errs, statement.Close())
	}
	if w.conn != nil {
		errs = append(errs, w.conn.Close())
	}
	return errors.Join(append(errs, w.db.Close())...)
}
