package main

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pet-home/pethome/bench/dataset"
)

const startRow, memoryRow = "Start to first reply, ms", "Idle memory, MB"

type cell struct{ row, server string }

type figure struct {
	// value is operations a second, unless the row names another unit.
	value, p99 float64
	failed     bool
}

type figures map[cell]figure

// finding is a row whose figure is not a plain rate. Its label names the unit.
type finding struct {
	label  string
	target target
}

// report prints whatever was measured, also when the run was cut short.
func (b *bench) report(w io.Writer) {
	if len(b.figures) == 0 {
		return
	}
	var text strings.Builder
	b.writeRates(&text)
	b.writeFindings(&text)
	fmt.Fprintf(&text, "%s products, %d customers and %s orders; large sets at %g of full size; %d connections; %d cores, %s/%s, %s.\n",
		thousands(len(b.data.Products)), dataset.Customers, thousands(len(b.data.Orders)),
		b.size, b.plan.Connections, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	if static, ok := b.figures[cell{staticName, staticName}]; ok {
		fmt.Fprintf(&text, "The static net/http reply was served %s times a second.\n", static)
	}
	_, _ = io.WriteString(w, text.String())
}

func (b *bench) writeRates(text *strings.Builder) {
	header := []string{"Workload, operations/s", peerName}
	for _, setup := range b.setups {
		header = append(header, "Pet Home, "+setup, "p99 ms")
	}
	var rows [][]string
	for _, w := range b.workloads {
		if w.name == startup {
			rows = append(rows, b.row(startRow, startRow), b.row(memoryRow, memoryRow))
		} else {
			rows = append(rows, append(b.row("`"+w.name+"`", w.name)[:len(header)],
				ratio(b.figures[cell{w.name, embedded}].value, b.figures[cell{w.name, production}].value)))
		}
	}
	writeTable(text, append(header, "Embedded ÷ production, target ≥ 1"), rows)
}

func (b *bench) writeFindings(text *strings.Builder) {
	header := []string{"Measure", "Target"}
	for _, setup := range b.setups {
		header = append(header, "Pet Home, "+setup)
	}
	var rows [][]string
	for _, f := range b.findings {
		row := []string{f.label, f.target.String()}
		for _, setup := range b.setups {
			shown := ""
			if found, measured := b.figures[cell{f.label, setup}]; measured {
				shown = f.target.judge(found.value)
			}
			row = append(row, shown)
		}
		rows = append(rows, row)
	}
	writeTable(text, header, rows)
}

// writeTable leaves out rows that have only a label, and a table that has no others.
func writeTable(text *strings.Builder, header []string, rows [][]string) {
	rows = slices.DeleteFunc(rows, func(row []string) bool { return strings.Join(row[1:], "") == "" })
	if len(rows) == 0 {
		return
	}
	for _, row := range append([][]string{header, strings.Fields("--- " + strings.Repeat("---: ", len(header)-1))}, rows...) {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	text.WriteString("\n")
}

// row leaves the last column blank.
func (b *bench) row(label, name string) []string {
	row := []string{label, b.figures[cell{name, peerName}].String()}
	for _, setup := range b.setups {
		own := b.figures[cell{name, setup}]
		row = append(row, own.String(), number(own.p99))
	}
	return append(row, "")
}

func (f figure) String() string {
	if f.failed {
		return strings.TrimSpace(number(f.value) + " (failed)")
	}
	return number(f.value)
}

func ratio(value, base float64) string {
	if base == 0 {
		return ""
	}
	return number(value / base)
}

// number is blank for what was not measured, and drops the decimals that noise would swamp.
func number(value float64) string {
	switch {
	case value == 0:
		return ""
	case value < 10:
		return fmt.Sprintf("%.3g", value)
	case value < 100:
		return fmt.Sprintf("%.1f", value)
	}
	return thousands(int(math.Round(value)))
}

func thousands(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
