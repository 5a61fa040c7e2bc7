// Package account keeps people, their sessions and their roles.
package account

import (
	"context"
	"io"
	"runtime"
	"time"
	"unicode/utf8"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/search"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/wordfilter"
)

const (
	maxNickname = 32
	// Longer text is nobody's nickname, and is not worth folding.
	maxNicknameBytes = 1024
)

// ErrNoUser refuses an id that names nobody.
var ErrNoUser = apperr.Missing("person", "用户")

// User is what anyone may know about a person.
type User struct {
	ID       int64
	Nickname string
	Bio      string
	Avatar   *stored.Image
	Closed   bool
}

func public(row *ent.User) *User { return &User{row.ID, row.Nickname, row.Bio, row.Avatar, row.Closed} }

// Service keeps accounts.
type Service struct {
	*platform.Platform
	Users *cache.Records[*User]
	// Nicknames finds people by any part of theirs.
	Nicknames *search.Index

	media      *media.Service
	inboxes    *inbox.Service
	words      *wordfilter.Service
	sessionTTL time.Duration
	standings  *cache.Queries[*standing]
	hashing    chan struct{}
	uses       uses
	watchers   watchers
	onCreate   []func(ctx context.Context, tx *db.Tx, userID int64) error
	onClose    []func(context.Context, *Closing) error
}

// New makes the service. A token lasts sessionTTL from its last use.
func New(p *platform.Platform, pictures *media.Service, inboxes *inbox.Service, words *wordfilter.Service, sessionTTL time.Duration) *Service {
	s := &Service{
		Platform: p, media: pictures, inboxes: inboxes, words: words, sessionTTL: sessionTTL,
		standings: cache.NewQueries[*standing](p.Cache, "session"),
		hashing:   make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1)), // sign-ins never take every core
		watchers:  watchers{all: map[*watcher]struct{}{}, wake: stream.NewSignal()},
	}
	s.Users = cache.NewRecords(p.Cache, "user", func(ctx context.Context, ids []int64) (map[int64]*User, error) {
		rows, err := p.DB.User.Query().Where(user.IDIn(ids...)).All(ctx)
		return db.Index(db.Map(rows, public), func(u *User) int64 { return u.ID }), err
	})
	s.indexNicknames()
	p.Jobs.Every("prune sessions", jobs.PruneInterval, s.pruneSessions)
	return s
}

// OnCreate lets a higher package set up its part of each new account.
func (s *Service) OnCreate(setUp func(ctx context.Context, tx *db.Tx, userID int64) error) {
	s.onCreate = append(s.onCreate, setUp)
}

// UserOrWalkIn gives a stand-in for zero, the id of a customer without an account.
func (s *Service) UserOrWalkIn(ctx context.Context, id int64) (*User, error) {
	if id == 0 {
		return &User{Nickname: apperr.Say("Walk-in customer", "到店顾客").Message(ctx)}, nil
	}
	return s.Users.Get(ctx, id)
}

// ByNickname returns the person with this nickname, or nil.
func (s *Service) ByNickname(ctx context.Context, nickname string) (*User, error) {
	row, err := s.named(ctx, nickname)
	if row == nil {
		return nil, err
	}
	return public(row), nil
}

func (s *Service) named(ctx context.Context, nickname string) (*ent.User, error) {
	if len(nickname) > maxNicknameBytes || !utf8.ValidString(nickname) {
		return nil, nil
	}
	return db.OrNil(s.DB.User.Query().Where(user.FoldedNickname(input.Fold(nickname))).Only(ctx))
}

// Lock takes the lock on a person's row, which guards their sessions, roles, keys and limits. It refuses a closed account.
func Lock(ctx context.Context, tx *db.Tx, userID int64) (*ent.User, error) {
	row, err := tx.User.Query().Where(user.ID(userID), db.ForUpdate).Only(ctx)
	if ent.IsNotFound(err) {
		return nil, ErrNoUser
	} else if err == nil && row.Closed {
		return nil, ErrClosed
	}
	return row, err
}

// ProfileUpdateInput changes the fields that are given.
type ProfileUpdateInput struct{ Nickname, Bio *string }

// UpdateProfile edits the caller's own profile.
func (s *Service) UpdateProfile(ctx context.Context, in ProfileUpdateInput) (*User, error) {
	var check input.Check
	check.Name("nickname", in.Nickname, maxNickname)
	check.Prose("bio", in.Bio, input.MaxNote)
	if err := s.words.Vet(ctx, &check, review.SubjectProfile, wordfilter.Field(in.Nickname, "nickname"), wordfilter.Field(in.Bio, "bio")); err != nil {
		return nil, err
	}
	return s.editProfile(ctx, func(ctx context.Context, tx *db.Tx, update *ent.UserUpdateOne) error {
		if in.Nickname != nil {
			s.Nicknames.Changed(tx, authz.UserID(ctx))
		}
		update.SetNillableNickname(in.Nickname).SetNillableFoldedNickname(input.Folded(in.Nickname)).SetNillableBio(in.Bio)
		return nil
	})
}

// UploadAvatar replaces the caller's avatar.
func (s *Service) UploadAvatar(ctx context.Context, file io.Reader) (*User, error) {
	image, err := s.media.Upload(ctx, file)
	if err != nil {
		return nil, err
	}
	return s.editProfile(ctx, func(ctx context.Context, tx *db.Tx, update *ent.UserUpdateOne) error {
		update.SetAvatar(image)
		_, err := s.media.Attach(ctx, tx, []int64{image.ID}, nil)
		return err
	})
}

func (s *Service) editProfile(ctx context.Context, edit func(context.Context, *db.Tx, *ent.UserUpdateOne) error) (*User, error) {
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*User, error) {
		person, err := Lock(ctx, tx, authz.UserID(ctx))
		if err != nil {
			return nil, err
		}
		update := tx.User.UpdateOneID(person.ID)
		if err := edit(ctx, tx, update); err != nil {
			return nil, err
		}
		row, err := update.Save(ctx)
		if err != nil {
			return nil, nicknameTaken(err)
		}
		s.Users.Changed(tx, row.ID)
		return public(row), nil
	})
}

func nicknameTaken(err error) error {
	if ent.IsConstraintError(err) {
		return apperr.New(apperr.AlreadyExists, "This nickname is taken.", "该昵称已被使用。").At("nickname")
	}
	return err
}
