package main

import (
	"fmt"
	"io"
	"runtime"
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

// report prints whatever was measured, also when the run was cut short.
func (b *bench) report(w io.Writer) {
	if len(b.figures) == 0 {
		return
	}
	header := []string{"Workload, operations/s", peerName}
	for _, setup := range b.setups {
		header = append(header, "Pet Home, "+setup, "× "+peerName, "% of static", "p99 ms")
	}
	rows := [][]string{header, strings.Fields("--- " + strings.Repeat("---: ", len(header)-1))}
	for _, load := range b.workloads {
		if load.name == startup {
			rows = append(rows, b.row(startRow, workload{name: startRow, likePeer: startRow}),
				b.row(memoryRow, workload{name: memoryRow, likePeer: memoryRow}))
		} else {
			rows = append(rows, b.row("`"+load.name+"`", load))
		}
	}

	var text strings.Builder
	for _, row := range rows {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	fmt.Fprintf(&text, "\n%s products, %d customers and %s orders; %d connections; %d cores, %s/%s, %s.\n",
		number(float64(len(b.data.Products))), dataset.Customers, number(float64(len(b.data.Orders))),
		b.plan.Connections, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	if static, ok := b.figures[cell{staticName, staticName}]; ok {
		fmt.Fprintf(&text, "The static net/http reply was served %s times a second.\n", static)
	}
	_, _ = io.WriteString(w, text.String())
}

func (b *bench) row(label string, w workload) []string {
	peer := b.figures[cell{w.likePeer, peerName}]
	var static figure
	if w.likeStatic {
		static = b.figures[cell{staticName, staticName}]
	}
	row := []string{label, peer.String()}
	for _, setup := range b.setups {
		own := b.figures[cell{w.name, setup}]
		row = append(row, own.String(), ratio(own.value, peer.value), ratio(100*own.value, static.value), number(own.p99))
	}
	return row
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
	case value < 1:
		return fmt.Sprintf("%.2g", value)
	case value < 100:
		return fmt.Sprintf("%.1f", value)
	}
	digits := strconv.FormatFloat(value, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
