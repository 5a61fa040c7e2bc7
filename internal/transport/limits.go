package transport

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/page"
)

const (
	maxBody       = 1 << 20
	maxUploadBody = 51 << 20 // one spreadsheet, and the operation that carries it
	uploadMemory  = 6 << 20  // which holds a picture; a larger file waits on disk
	maxUploads    = 50       // each may hold a file open
	maxTokens     = 15_000
	maxSelections = 1_000
	maxDepth      = 20
	maxCost       = 50_000

	// Each field costs one, times the lengths of the lists around it. Some cost more by themselves.
	connectionCost    = 100
	mutationCost      = 1_000
	introspectionCost = 10_000
	assumedListLength = 5
)

func tooLarge(english, chinese string, limit int) *apperr.Error {
	return apperr.New(apperr.TooLarge, "This request is past the limit of %d %s.", "请求超出了上限：%d %s。", limit, apperr.Say(english, chinese))
}

var (
	errTooDeep  = tooLarge("levels of nesting", "层嵌套", maxDepth)
	errTooWide  = tooLarge("fields, counting each use of a fragment", "个字段（片段按使用次数计）", maxSelections)
	errTooLong  = tooLarge("tokens", "个词法单元", maxTokens)
	errTooDear  = tooLarge("in cost; ask for smaller pages or fewer fields", "点开销；请减小分页或减少字段", maxCost)
	errDeferred = apperr.New(apperr.InvalidInput, "@defer is not supported.", "不支持 @defer。")
)

// checkShape runs before validation, some of whose rules take quadratic time. It stops at the first
// limit that is passed, which also ends fragments that multiply or include each other.
func checkShape(doc *ast.QueryDocument) error {
	selections, used := 0, map[string]bool{}
	var walk func(set ast.SelectionSet, depth int) error
	walk = func(set ast.SelectionSet, depth int) error {
		if depth > maxDepth && len(set) > 0 {
			return errTooDeep
		}
		for _, selection := range set {
			if selections++; selections > maxSelections {
				return errTooWide
			}
			inner, innerDepth := ast.SelectionSet(nil), depth
			var directives ast.DirectiveList
			switch s := selection.(type) {
			case *ast.Field:
				inner, innerDepth = s.SelectionSet, depth+1
			case *ast.InlineFragment:
				inner, directives = s.SelectionSet, s.Directives
			case *ast.FragmentSpread:
				if fragment := doc.Fragments.ForName(s.Name); fragment != nil {
					inner, directives, used[s.Name] = fragment.SelectionSet, s.Directives, true
				}
			}
			if directives.ForName("defer") != nil {
				return errDeferred
			}
			if err := walk(inner, innerDepth); err != nil {
				return err
			}
		}
		return nil
	}
	for _, operation := range doc.Operations {
		if err := walk(operation.SelectionSet, 1); err != nil {
			return err
		}
	}
	for _, fragment := range doc.Fragments {
		if !used[fragment.Name] || doc.Fragments.ForName(fragment.Name) != fragment {
			return apperr.New(apperr.InvalidInput, "Fragment %q is never used, or is defined twice.", "片段 %q 未被使用，或被重复定义。", fragment.Name)
		}
	}
	return nil
}

// cost estimates how many values a validated selection returns, up to just past the limit.
// pageSize is that of the connection directly around it, or else zero.
func cost(set ast.SelectionSet, variables map[string]any, pageSize int) int {
	total := 0
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			total += fieldCost(s, variables, pageSize)
		case *ast.InlineFragment:
			total += cost(s.SelectionSet, variables, pageSize)
		case *ast.FragmentSpread:
			total += cost(s.Definition.SelectionSet, variables, pageSize)
		}
	}
	return min(total, maxCost+1)
}

func fieldCost(field *ast.Field, variables map[string]any, pageSize int) int {
	switch {
	case len(field.SelectionSet) == 0:
		return 1
	case field.Name == "__schema" || field.Name == "__type":
		return introspectionCost
	case field.ObjectDefinition.Name == "Mutation":
		return mutationCost + cost(field.SelectionSet, variables, 0)
	case field.Definition.Arguments.ForName("first") != nil:
		return connectionCost + cost(field.SelectionSet, variables, requestedSize(field, variables))
	case field.Definition.Type.Elem == nil:
		return 1 + cost(field.SelectionSet, variables, 0)
	case pageSize > 0:
		return pageSize * cost(field.SelectionSet, variables, 0)
	}
	return assumedListLength * cost(field.SelectionSet, variables, 0)
}

// requestedSize leaves refusing a size out of range to the list itself, which names the argument.
func requestedSize(field *ast.Field, variables map[string]any) int {
	for _, argument := range field.Arguments {
		if argument.Name != "first" && argument.Name != "last" {
			continue
		}
		if value, err := argument.Value.Value(variables); err == nil && value != nil {
			size, _ := graphql.UnmarshalInt(value)
			return min(max(size, 1), page.MaxSize)
		}
	}
	return page.DefaultSize
}
