package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"
)

// Rows that are written by SQL have ids counted from these. They are older than any that the server makes.
const (
	firstUser = (iota + 1) * 100_000_000
	firstStore
	firstProduct
	firstVariant
	firstOrder
	firstBooking
	// firstOther is for tables whose ids are never compared with another's.
	firstOther
	lastBulkID = 1 << 40
)

// phase is statements that do not depend on each other. They are in MySQL's dialect.
type phase []string

// bulk writes rows while the server is stopped. Statements can select n, from 0 to below the count, from numbers.
func (p *petHome) bulk(ctx context.Context, what string, count int, phases ...phase) error {
	log.Printf("%s: writing %s %s", p.host.name, thousands(count), what)
	p.host.stop()
	counting := []phase{{"CREATE TABLE numbers (n INTEGER PRIMARY KEY)"}, {"INSERT INTO numbers VALUES (0)"}}
	for have := 1; have < count; have *= 2 {
		counting = append(counting, phase{fmt.Sprintf("INSERT INTO numbers SELECT n + %d FROM numbers WHERE n < %d", have, count-have)})
	}
	err := p.db.write(ctx, slices.Concat(counting, phases, []phase{{"DROP TABLE numbers"}}))
	if err == nil && p.installation != "" {
		err = p.deleteKeys(ctx) // What Redis holds is from before.
	}
	return errors.Join(err, p.host.serve(ctx, p, false))
}

// write gives up durability and undo for its own statements, which changes nothing for the server.
func (d *database) write(ctx context.Context, phases []phase) error {
	writers, dialect := 2, strings.NewReplacer()
	settings := []string{"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", "SET tmp_table_size = 1 << 29, max_heap_table_size = 1 << 29"}
	if d.isSQLite() {
		writers, dialect = 1, strings.NewReplacer(" DIV ", " / ")
		settings = []string{"PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF", "PRAGMA cache_size = -500000", "PRAGMA temp_store = MEMORY"}
		phases = append(phases, phase{"PRAGMA journal_mode = WAL"})
	}
	for _, statements := range phases {
		err := atOnce(ctx, writers, len(statements), func(ctx context.Context, i int) error {
			conn, err := d.Conn(ctx)
			if err != nil {
				return err
			}
			defer func() { _ = conn.Close() }()
			for _, statement := range append(slices.Clone(settings), dialect.Replace(statements[i])) {
				if _, err := conn.ExecContext(ctx, statement); err != nil {
					return fmt.Errorf("%.80s: %w", statement, err)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// analyse spares MySQL's planner the wait for fresh statistics. The server keeps none on SQLite.
func (d *database) analyse(tables string) phase {
	if d.isSQLite() {
		return nil
	}
	return phase{"ANALYZE TABLE " + tables}
}

// after is SQL for some seconds past a moment, in the form that the server stores.
func (d *database) after(moment time.Time, seconds string) string {
	if d.isSQLite() {
		return fmt.Sprintf("(%d + (%s)) * 1000000", moment.Unix(), seconds)
	}
	return fmt.Sprintf("TIMESTAMPADD(SECOND, %s, '%s')", seconds, moment.UTC().Format(time.DateTime))
}

func (d *database) now() string { return d.after(time.Now(), "0") }

// columns are each column's value as SQL.
type columns map[string]any

// insert is a statement that adds a row for each that is selected from somewhere.
func insert(table, from string, values columns) string {
	var names, selected []string
	for name, value := range values {
		names, selected = append(names, name), append(selected, fmt.Sprint(value))
	}
	return fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM %s", table, strings.Join(names, ", "), strings.Join(selected, ", "), from)
}

// insertRows is for values that SQL cannot work out.
func insertRows(into string, rows []string) (statements phase) {
	for some := range slices.Chunk(rows, 2000) {
		statements = append(statements, "INSERT INTO "+into+" VALUES ("+strings.Join(some, "), (")+")")
	}
	return statements
}

func firstNumbers(count int) string { return fmt.Sprint("numbers WHERE n < ", count) }

func plus(first int, offset string) string { return fmt.Sprint(first, " + ", offset) }

// quoted is for the benchmark's own text, which has no quotation marks.
func quoted(text string) string { return "'" + text + "'" }

// oneOf is SQL for the text at an index.
func oneOf(index string, texts []string) string {
	cases := times(len(texts), func(i int) string { return fmt.Sprintf("WHEN %d THEN '%s'", i, texts[i]) })
	return "CASE " + index + " " + strings.Join(cases, " ") + " END"
}

// Seven digits keep the index of nicknames in the order of the ids.
const firstNickname = 1_000_000

func bulkNickname(user int) string { return fmt.Sprint("buyer", firstNickname+user) }

// users have no password, since hashing a million takes hours.
func (d *database) users(count int) phase {
	id, nickname := plus(firstUser, "n"), "CONCAT('buyer', "+plus(firstNickname, "n")+")"
	return phase{
		insert("users", firstNumbers(count), columns{"id": id, "nickname": nickname, "folded_nickname": nickname, "password_hash": "''", "created_at": d.now()}),
		insert("inboxes", firstNumbers(count), columns{"id": id, "language": "'ZH'"}),
	}
}
