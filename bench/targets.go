package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"
)

// target bounds a figure. The zero target is none.
type target struct{ least, most float64 }

func atLeast(value float64) target { return target{least: value} }
func atMost(value float64) target  { return target{most: value} }

// aboutOne is for a ratio that should show no growth, with room for noise.
var aboutOne = atMost(1.5)

func (t target) String() string {
	switch {
	case t.least > 0:
		return fmt.Sprintf("≥ %g", t.least)
	case t.most > 0:
		return fmt.Sprintf("≤ %g", t.most)
	}
	return ""
}

// judge shows a figure, and marks it if it misses.
func (t target) judge(value float64) string {
	shown := cmp.Or(number(value), "0")
	if value < t.least || t.most > 0 && value > t.most {
		return shown + " (missed)"
	}
	return shown
}

// sameSetup stands for whichever set-up is being measured.
const sameSetup = ""

// goal is a target for a workload's figure, divided by that of a row on some server.
type goal struct {
	row, server string
	target      target
}

func timesPeer(least float64, row string) []goal { return []goal{{row, peerName, atLeast(least)}} }
func halfOf(row string) []goal                   { return []goal{{row, sameSetup, atLeast(0.5)}} }
func cachedGoals(row string) []goal {
	return append(timesPeer(50, row), goal{staticName, staticName, atLeast(0.7)})
}

func hasGoal(chosen []workload, matches func(goal) bool) bool {
	return slices.ContainsFunc(chosen, func(w workload) bool { return slices.ContainsFunc(w.goals, matches) })
}

func wantsStatic(chosen []workload) bool {
	return hasGoal(chosen, func(g goal) bool { return g.server == staticName })
}

// baselines are the workloads that a server must run so that the chosen ones can be compared.
func baselines(chosen []workload, server string) []workload {
	return workloadsWhere(func(w workload) bool {
		return hasGoal(chosen, func(g goal) bool {
			return g.server == server && (g.row == w.name || g.row == startRow && w.name == startup)
		})
	})
}

// compare records how a workload that has just run stands against its targets.
func (b *bench) compare(setup string, w workload) {
	own := b.figures[cell{w.name, setup}]
	if setup == peerName || own.failed {
		return
	}
	if w.rate != (target{}) {
		b.note(setup, w.name, "a second", w.rate, own.value)
		b.note(setup, w.name, "p99 ms", w.p99, own.p99)
	}
	for _, g := range w.goals {
		label := "× " + cmp.Or(g.server, "`"+g.row+"`")
		if w.name == startup {
			own, label = b.figures[cell{g.row, setup}], g.row+", "+label
		}
		if base := b.figures[cell{g.row, cmp.Or(g.server, setup)}]; own.value > 0 && base.value > 0 && !base.failed {
			b.note(setup, w.name, label, g.target, own.value/base.value)
		}
	}
}

// record notes a figure of the workload under way.
func (p *petHome) record(label string, t target, value float64) {
	p.note(p.host.name, p.host.workload, label, t, value)
}

func (b *bench) note(setup, workload, label string, t target, value float64) {
	row := finding{"`" + workload + "`: " + label, t}
	if !slices.Contains(b.findings, row) {
		b.findings = append(b.findings, row)
	}
	b.figures[cell{row.label, setup}] = figure{value: value}
	line := fmt.Sprintf("%s: %s: %s: %s", setup, workload, label, t.judge(value))
	if t != (target{}) {
		line += "; target " + t.String()
	}
	log.Print(line)
}
