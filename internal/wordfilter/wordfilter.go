// Package wordfilter keeps sensitive words out of public text.
package wordfilter

import (
	"cmp"
	"context"
	"sync"

	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

const listsCounter = "words"

// Service screens text against the admins' lists.
type Service struct {
	*platform.Platform
	// OnMatch records a refusal for review.
	OnMatch func(context.Context, Match) error

	mu      sync.Mutex
	current *matcher
}

// Match is text that was refused.
type Match struct {
	Subject    review.Subject
	Text, Word string
}

// New makes the service.
func New(p *platform.Platform) *Service { return &Service{Platform: p} }

// Text is one field of an input. Its value is nil when the field was left out.
type Text struct {
	value *string
	path  []any
}

// Field names a value by its path in the input.
func Field(value *string, path ...any) Text { return Text{value, path} }

// Vet ends an input's checks: it returns their refusal, or else refuses the first field that holds a
// sensitive word. It writes that match to the review queue, so call it outside the transaction.
func (s *Service) Vet(ctx context.Context, check *input.Check, subject review.Subject, fields ...Text) error {
	if check.Err() != nil {
		return check.Err()
	}
	m, err := s.matcher(ctx)
	if err != nil {
		return err
	}
	for _, field := range fields {
		text := input.Or(field.value, "")
		if found := m.find(text); found != "" {
			refusal := apperr.New(apperr.SensitiveContent, "This holds a word that is not allowed here.", "内容包含敏感词。").At(field.path...)
			return cmp.Or[error](s.OnMatch(ctx, Match{subject, text, found}), refusal)
		}
	}
	return nil
}

// matcher asks the database for the lists' version each time, so a change holds on every server at once.
func (s *Service) matcher(ctx context.Context) (*matcher, error) {
	version, err := db.Counted(ctx, s.DB.Counter, listsCounter)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil || s.current.version < version {
		rows, err := s.DB.Word.Query().All(ctx)
		if err != nil {
			return nil, err
		}
		lists := map[bool][]string{}
		for _, row := range rows {
			lists[row.Allowed] = append(lists[row.Allowed], row.Text)
		}
		s.current = newMatcher(version, lists[false], lists[true])
	}
	return s.current, nil
}
