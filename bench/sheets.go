package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const importRows = 50_000

// shopping times something, and records the slowest of the checkouts that one customer makes meanwhile.
func (p *petHome) shopping(ctx context.Context, label string, t target, run func() error) error {
	defer p.timing(ctx, p.host)()
	var slowest time.Duration
	stop := meanwhile(50*time.Millisecond, func() error {
		began := time.Now()
		_, err := p.payFromWallet(ctx, 1, below(len(p.variantIDs)))
		slowest = max(slowest, time.Since(began))
		return err
	})
	began := time.Now()
	err := run()
	took := time.Since(began)
	if err = errors.Join(err, stop()); err == nil {
		p.record(label+", s", t, took.Seconds())
		p.record("slowest checkout meanwhile, ms", atMost(1000), milliseconds(slowest))
	}
	return err
}

// importing fills a new store from a file.
func importing(encode func(rows [][]string) ([]byte, error)) trial {
	return func(ctx context.Context, p *petHome) error {
		count := p.scaled(importRows)
		file, err := encode(goodsRows(count))
		if err != nil {
			return err
		}
		storeID, err := p.openStore(ctx, "Bench "+p.host.workload)
		if err != nil {
			return err
		}
		q := p.productImport(storeID, file)
		q.Want[fmt.Sprintf(`"created":%d}`, count)] = 1
		if err := p.shopping(ctx, thousands(count)+" rows", atMost(15), func() error {
			_, err := p.send(ctx, q)
			return err
		}); err != nil {
			return err
		}
		var stored int
		if err := p.db.value(ctx, "SELECT COUNT(*) FROM variants WHERE store_id = "+storeID, &stored); err != nil || stored == count {
			return err
		}
		return fmt.Errorf("%d of %d rows were stored by the reply", stored, count)
	}
}

func (p *petHome) productImport(storeID string, file []byte) load.Query {
	q := mutation(p.adminToken, `($store: ID!, $file: Upload!)`, `productImport(storeId: $store, file: $file)`, `created`, object{"store": storeID, "file": nil})
	q.File = file
	return q
}

func goodsRows(count int) [][]string {
	return append([][]string{{"SKU", "Name", "Price", "Stock", "Description"}}, times(count, func(n int) []string {
		return []string{fmt.Sprint("SKU", n), goodsName(n), yuan(dataset.Cents(n)), "100", nameParts[0][n%20]}
	})...)
}

func goodsCSV(rows [][]string) ([]byte, error) {
	var file bytes.Buffer
	err := csv.NewWriter(&file).WriteAll(rows)
	return file.Bytes(), err
}

func goodsWorkbook(rows [][]string) ([]byte, error) {
	book := excelize.NewFile()
	defer func() { _ = book.Close() }()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	for i := 0; i < len(rows) && err == nil; i++ {
		err = sheet.SetRow(fmt.Sprint("A", i+1), times(len(rows[i]), func(column int) any { return rows[i][column] }))
	}
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = errors.Join(sheet.Flush(), book.Write(&file))
	return file.Bytes(), err
}

// exporting downloads the year's orders from a server that has just started, and so holds no register of them.
func exporting(format string, countRows func(file []byte) (int, error)) trial {
	return func(ctx context.Context, p *petHome) error {
		if err := p.needOrders(ctx); err != nil {
			return err
		}
		if err := p.restart(ctx); err != nil {
			return err
		}
		made, err := p.mutate(ctx, p.adminToken, `($to: Date, $format: SheetFormat)`, `orderExport(filter: {to: $to}, format: $format)`, `export { url }`,
			object{"to": tradingDate(tradingDays - 1), "format": format})
		if err != nil {
			return err
		}
		var file bytes.Buffer
		orders := p.trade().orders
		if err := p.watchingMemory(ctx, atMost(200), func() error {
			return p.shopping(ctx, thousands(orders)+" orders", target{}, func() error { return p.follow(ctx, http.MethodGet, made.Export.URL, &file) })
		}); err != nil {
			return err
		}
		rows, err := countRows(file.Bytes())
		if err == nil && rows != orders+1 {
			return fmt.Errorf("the file has %d rows, not headings and %d", rows, orders)
		}
		return err
	}
}

func csvRows(file []byte) (int, error) { return bytes.Count(file, []byte("\n")), nil }

// workbookRows counts tags, which is many times quicker than reading the cells.
func workbookRows(file []byte) (rows int, err error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return 0, err
	}
	sheet, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	return bytes.Count(sheet, []byte("</row>")), err
}
