package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/mattn/go-sqlite3"
)

// writer is the one connection that writes.
type writer struct {
	db   *sql.DB
	conn *sql.Conn
	// The statements that every commit runs go straight to the driver, since
	// database/sql would take as long over each as SQLite does.
	driver     *sqlite3.SQLiteConn
	statements map[string]*sqlite3.SQLiteStmt
	args       []driver.NamedValue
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
	{"temp_store", "2", true}, // what undoes one statement is kept in memory
	{"cache_size", "-16384", true},
	{"wal_autocheckpoint", "4000", true},
	{"journal_size_limit", "67108864", true},
}

func connect(ctx context.Context, uri string) (*writer, error) {
	db, err := sql.Open("sqlite3", uri)
	if err != nil {
		return nil, err
	}
	w := &writer{db: db, statements: map[string]*sqlite3.SQLiteStmt{}}
	if w.conn, err = db.Conn(ctx); err == nil {
		// The connection is the writer's alone until it closes, so it can be used outside Raw.
		err = errors.Join(w.configure(ctx), w.conn.Raw(func(conn any) error {
			w.driver = conn.(*sqlite3.SQLiteConn)
			return nil
		}))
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

// statement returns a query prepared, with its arguments, or nil after an error.
// No caller's context interrupts one: the transaction is that of many callers.
func (w *writer) statement(query string, args []any) (*sqlite3.SQLiteStmt, []driver.NamedValue) {
	if w.err != nil {
		return nil, nil
	}
	statement := w.statements[query]
	if statement == nil {
		var prepared driver.Stmt
		if prepared, w.err = w.driver.Prepare(query); w.err != nil {
			return nil, nil
		}
		statement = prepared.(*sqlite3.SQLiteStmt)
		w.statements[query] = statement
	}
	clear(w.args)
	w.args = w.args[:0]
	for i, arg := range args {
		if !driver.IsValue(arg) {
			if arg, w.err = driver.DefaultParameterConverter.ConvertValue(arg); w.err != nil {
				return nil, nil
			}
		}
		w.args = append(w.args, driver.NamedValue{Ordinal: i + 1, Value: arg})
	}
	return statement, w.args
}

// run runs a statement, and returns how many rows it changed and the last that it added.
func (w *writer) run(query string, args []any) (changed, added int64) {
	if statement, values := w.statement(query, args); statement != nil {
		var result driver.Result
		if result, w.err = statement.ExecContext(context.Background(), values); w.err == nil {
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
	if statement, values := w.statement(query, args); statement != nil {
		var rows driver.Rows
		if rows, w.err = statement.QueryContext(context.Background(), values); w.err == nil {
			row := make([]driver.Value, 1)
			w.err = errors.Join(rows.Next(row), rows.Close())
			answer = row[0] == int64(1)
		}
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
