package wordfilter

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/word"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

const (
	maxWordLength = 32
	maxWords      = 200_000
	wordsPerQuery = 1000
)

// List is one of the two that admins keep. Its name begins those of its mutations.
type List string

// The lists.
const (
	Sensitive List = "sensitiveWords"
	Allowed   List = "allowedPhrases"
)

// List pages a list, for admins.
func (s *Service) List(ctx context.Context, list List, search *string, r page.Request) (*page.Page[*ent.Word], error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.ContentModerate, authz.Platform))
	term := check.Term("search", search)
	if check.Err() != nil {
		return nil, check.Err()
	}
	query := s.DB.Word.Query().Where(word.Allowed(list == Allowed), db.IfSet(term, word.TextContains))
	return page.Rows(ctx, r, query, page.Newest(func(w *ent.Word) int64 { return w.ID }))
}

// Add lists the words that are not listed yet.
func (s *Service) Add(ctx context.Context, list List, words []string) error {
	return s.edit(ctx, string(list)+"Add", words, func(ctx context.Context, tx *db.Tx, folded []string) error {
		listed, err := tx.Word.Query().Where(word.Allowed(list == Allowed), word.TextIn(folded...)).All(ctx)
		if err != nil {
			return err
		}
		known := db.Index(listed, func(w *ent.Word) string { return w.Text })
		var rows []*ent.WordCreate
		for _, text := range folded {
			if known[text] == nil {
				rows = append(rows, tx.Word.Create().SetID(tx.NewID()).SetText(text).SetAllowed(list == Allowed))
			}
		}
		_, err = db.Insert(ctx, tx.Word.CreateBulk, rows)
		return err
	})
}

// Remove takes words off a list, whether or not they were on it.
func (s *Service) Remove(ctx context.Context, list List, words []string) error {
	return s.edit(ctx, string(list)+"Remove", words, func(ctx context.Context, tx *db.Tx, folded []string) error {
		_, err := tx.Word.Delete().Where(word.Allowed(list == Allowed), word.TextIn(folded...)).Exec(ctx)
		return err
	})
}

// edit hands change the folded words, a chunk at a time and each only once.
func (s *Service) edit(ctx context.Context, action string, words []string, change func(context.Context, *db.Tx, []string) error) error {
	var check input.Check
	check.Add(authz.Require(ctx, authz.ContentModerate, authz.Platform))
	check.Count("words", len(words), 1, maxWords)
	folded := make([]string, len(words))
	for i := 0; i < len(words) && check.Err() == nil; i++ {
		position := strconv.Itoa(i)
		var item input.Check
		item.Line(position, &words[i], maxWordLength)
		folded[i] = input.Fold(words[i])
		item.That(skeletonOf(folded[i]).text != "", position, "A word needs a letter or a digit.", "词语须包含文字或数字。")
		check.Add(apperr.At(item.Err(), "words"))
	}
	if check.Err() != nil {
		return check.Err()
	}
	slices.Sort(folded)
	folded = slices.Compact(folded)
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if _, err := tx.Next(ctx, listsCounter); err != nil { // which also locks the lists
			return err
		}
		for chunk := range slices.Chunk(folded, wordsPerQuery) {
			if err := change(ctx, tx, chunk); err != nil {
				return err
			}
		}
		if count, err := tx.Word.Query().Count(ctx); err != nil || count > maxWords {
			return cmp.Or[error](err, apperr.New(apperr.InvalidState, "The lists hold at most %d entries.", "词库最多 %d 条。", maxWords).At("words"))
		}
		return audit.Record(ctx, tx, action, authz.Platform, 0, folded)
	})
}
