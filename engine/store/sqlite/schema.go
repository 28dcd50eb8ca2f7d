package sqlite

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

//go:embed schema.sql
var firstSchema string

// migrations lead from each version of the schema to the next. Their number is the latest version.
var migrations = []string{firstSchema}

// applicationID marks a file as Braid's: "Brd1".
const applicationID = 0x42726431

// checkHeader refuses a file that is not Braid's before SQLite opens it, and
// changes its journal mode. An empty file is a new database.
func checkHeader(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, 100))
	if err != nil || len(header) == 0 {
		return err
	}
	if !bytes.HasPrefix(header, []byte("SQLite format 3\x00")) {
		return errors.New("it is not a SQLite database")
	} else if len(header) < 100 {
		return errors.New("it is truncated within its header; restore it from a backup")
	}
	schemaChanges, version := binary.BigEndian.Uint32(header[40:]), binary.BigEndian.Uint32(header[60:])
	if err := checkOwner(schemaChanges > 0, int64(binary.BigEndian.Uint32(header[68:])), int64(version)); err != nil {
		return err
	}
	return checkLength(file, header)
}

// checkLength refuses a file that is shorter than its header says. SQLite would
// read a page that is cut short as if it ended in zeros.
func checkLength(file *os.File, header []byte) error {
	if log, err := os.Stat(file.Name() + "-wal"); err == nil && log.Size() > 0 {
		return nil // after a crash, the missing pages may be in the log
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	pageBytes := int64(binary.BigEndian.Uint16(header[16:]))
	if pageBytes == 1 {
		pageBytes = 64 << 10
	}
	if whole := pageBytes * int64(binary.BigEndian.Uint32(header[28:])); info.Size() < whole {
		return fmt.Errorf("it is truncated, to %d of its %d bytes; restore it from a backup", info.Size(), whole)
	}
	return nil
}

func checkOwner(hasTables bool, application, version int64) error {
	if application != applicationID && (hasTables || application != 0 || version != 0) || version < 0 {
		return errors.New("it is the SQLite database of another program")
	} else if version > int64(len(migrations)) {
		return fmt.Errorf("its schema has version %d, and this Braid knows %d; use a newer Braid", version, len(migrations))
	}
	return nil
}

// migrate brings the schema up to date. It checks the owner again, since the
// header that counts may be in the write-ahead log.
func (w *writer) migrate(ctx context.Context) error {
	var tables, application, version int64
	err := w.conn.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM sqlite_schema), application_id, user_version
		FROM pragma_application_id, pragma_user_version`).Scan(&tables, &application, &version)
	if err != nil {
		return err
	}
	if err := checkOwner(tables > 0, application, version); err != nil || version == int64(len(migrations)) {
		return err
	}
	return w.transact(func(w *writer) error {
		for _, migration := range migrations[version:] {
			if _, err := w.conn.ExecContext(ctx, migration); err != nil {
				return err
			}
		}
		_, err := w.conn.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(migrations)))
		return err
	})
}
