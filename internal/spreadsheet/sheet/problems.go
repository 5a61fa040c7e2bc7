package sheet

import (
	"cmp"
	"slices"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

// MaxProblems is how many bad cells are named. The rest are counted.
const MaxProblems = 500

// Problems collects what is wrong with a file's cells, in any order.
type Problems struct {
	found []problem
	count int
}

type problem struct {
	row    int
	column Column
	cause  *apperr.Error
}

// Add notes why a cell is refused.
func (p *Problems) Add(row int, column Column, cause *apperr.Error) {
	p.count++
	if p.found = append(p.found, problem{row, column, cause}); len(p.found) == 2*MaxProblems {
		p.keepFirst()
	}
}

// Invalid is Add for a value that is not allowed.
func (p *Problems) Invalid(row int, column Column, english, chinese string, args ...any) {
	p.Add(row, column, invalid(english, chinese, args...))
}

func (p *Problems) keepFirst() {
	slices.SortStableFunc(p.found, func(a, b problem) int { return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column)) })
	p.found = p.found[:min(len(p.found), MaxProblems)]
}

// List gives the refusals from the top of the file down, or nil when there are none.
func (p *Problems) List() (all []*apperr.Error) {
	p.keepFirst()
	for _, f := range p.found {
		column := columns[f.column]
		refusal := apperr.New(f.cause.Code, "Row %d, %s: %s", "第 %d 行“%s”列：%s", f.row, column.heading, f.cause.Phrase)
		all = append(all, refusal.At("file", f.row, column.key))
	}
	if more := p.count - len(all); more > 0 {
		all = append(all, badFile("There are %d more problems further down.", "后面还有 %d 处问题。", more))
	}
	return all
}

func invalid(english, chinese string, args ...any) *apperr.Error {
	return apperr.New(apperr.InvalidInput, english, chinese, args...)
}

func badFile(english, chinese string, args ...any) *apperr.Error {
	return invalid(english, chinese, args...).At("file")
}
