package account

import (
	"context"
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/search"
)

// Twelve letters of base 32 are 60 bits, so guesses at a code need no count.
const (
	resetCodeLength   = 12
	resetCodeLifetime = 24 * time.Hour
)

// Account is what an admin knows about a person.
type Account struct {
	User        *User
	CreatedAt   time.Time
	LockedUntil *time.Time
	Ban         *Ban
}

// Ban keeps a person out, for good when Until is nil.
type Ban struct {
	Reason string     `json:"reason"`
	Until  *time.Time `json:"until"`
}

// ResetCode is shown once, to the admin who issued it.
type ResetCode struct {
	Code      string
	ExpiresAt time.Time
}

func banOf(person *ent.User, now time.Time) *Ban {
	if !person.Banned || person.BannedUntil != nil && !now.Before(*person.BannedUntil) {
		return nil
	}
	return &Ban{person.BanReason, person.BannedUntil}
}

// IsBanned reports whether a ban keeps the person from signing in now.
func IsBanned(ctx context.Context, tx *db.Tx, userID int64) (bool, error) {
	person, err := db.OrNil(tx.User.Get(ctx, userID))
	return person != nil && banOf(person, tx.Now()) != nil, err
}

func (s *Service) banned(ban *Ban) *apperr.Error {
	if ban.Until == nil {
		return apperr.New(apperr.AccountBanned, "This account is banned: %s", "该账号已被封禁：%s", ban.Reason)
	}
	return apperr.New(apperr.AccountBanned, "This account is banned until %s: %s", "该账号已被封禁至 %s：%s",
		clock.Spell(*ban.Until, s.Zone), ban.Reason)
}

// Account returns an admin's view of a person, or nil.
func (s *Service) Account(ctx context.Context, userID int64) (*Account, error) {
	if err := authz.Require(ctx, authz.UserManage, authz.Platform); err != nil {
		return nil, err
	}
	person, err := db.OrNil(s.DB.User.Get(ctx, userID))
	if person == nil {
		return nil, err
	}
	return accountOf(person, s.Clock.Now(ctx)), nil
}

// Filter narrows the list of accounts.
type Filter struct {
	Search *string
	Banned *bool
}

// Search pages accounts for admins, newest first. The term is part of a nickname, a whole phone number or an id.
func (s *Service) Search(ctx context.Context, filter Filter, r page.Request) (*page.Page[*Account], error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.UserManage, authz.Platform))
	term := check.Term("search", filter.Search)
	if check.Err() != nil {
		return nil, check.Err()
	}
	now := s.Clock.Now(ctx)
	query := s.DB.User.Query().Where(db.IfSet(term, func(term string) predicate.User {
		id, _ := strconv.ParseInt(term, 10, 64)
		phone, _ := parsePhone(term)
		return user.Or(user.FoldedNicknameContains(term), user.ID(id), user.Phone(phone))
	}), db.If(filter.Banned, func(wanted bool) predicate.User {
		if wanted {
			return user.And(user.Banned(true), user.Or(user.BannedUntilIsNil(), user.BannedUntilGT(now)))
		}
		return user.Or(user.Banned(false), user.BannedUntilLTE(now))
	}))
	people, err := page.Rows(ctx, r, query, page.Newest(func(person *ent.User) int64 { return person.ID }))
	if err != nil {
		return nil, err
	}
	return page.Convert(people, db.Map(people.Nodes, func(person *ent.User) *Account { return accountOf(person, now) })), nil
}

func (s *Service) indexNicknames() {
	s.Nicknames = search.New(s.DB, s.Cache, "user", func(ctx context.Context, where func(*sql.Selector)) ([]search.Document, error) {
		people, err := s.DB.User.Query().Where(where).Select(user.FieldFoldedNickname).All(ctx)
		return db.Map(people, func(person *ent.User) search.Document {
			return search.Document{ID: person.ID, Text: person.FoldedNickname}
		}), err
	})
	s.OnCreate(func(_ context.Context, tx *db.Tx, userID int64) error {
		s.Nicknames.Changed(tx, userID)
		return nil
	})
}

func accountOf(person *ent.User, now time.Time) *Account {
	view := &Account{User: public(person), CreatedAt: person.CreatedAt, Ban: banOf(person, now)}
	if t := tallyOf(person, nil, now); t.locked() {
		view.LockedUntil = t.until
	}
	return view
}

// Unlock lets a person try their password again, from any device.
func (s *Service) Unlock(ctx context.Context, userID int64) (*User, error) {
	return s.manage(ctx, "userUnlock", userID, nil, func(ctx context.Context, tx *db.Tx) error { return unlock(ctx, tx, userID) })
}

// IssueResetCode replaces any earlier code.
func (s *Service) IssueResetCode(ctx context.Context, userID int64) (*ResetCode, error) {
	code := &ResetCode{rand.Text()[:resetCodeLength], s.Clock.Now(ctx).Add(resetCodeLifetime)}
	_, err := s.manage(ctx, "userResetCodeIssue", userID, nil, func(ctx context.Context, tx *db.Tx) error {
		return tx.User.UpdateOneID(userID).SetResetCode(digest(input.Fold(code.Code))).SetResetCodeUntil(code.ExpiresAt).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	return code, nil
}

// Ban ends a person's sessions and keeps them from starting others. It replaces any earlier ban.
func (s *Service) Ban(ctx context.Context, userID int64, ban Ban) (*User, error) {
	var check input.Check
	check.That(userID != authz.UserID(ctx), "id", "You cannot ban yourself.", "不能封禁自己。")
	check.Reason("reason", &ban.Reason)
	check.That(ban.Until == nil || ban.Until.After(s.Clock.Now(ctx)), "until", "Give a time in the future.", "请填写将来的时间。")
	if check.Err() != nil {
		return nil, check.Err()
	}
	return s.manage(ctx, "userBan", userID, ban, func(ctx context.Context, tx *db.Tx) error {
		update := tx.User.UpdateOneID(userID).SetBanned(true).SetBanReason(ban.Reason).SetNillableBannedUntil(ban.Until)
		if ban.Until == nil {
			update.ClearBannedUntil()
		}
		if err := update.Exec(ctx); err != nil {
			return err
		}
		// Someone who is banned cannot open their inbox, so this also goes by SMS.
		notice := inbox.Notice(inbox.KindAccount, userID, apperr.Say("Your account was banned", "你的账号已被封禁"), s.banned(&ban).Phrase)
		notice.Channels = append(notice.Channels, inbox.SMS)
		if err := s.inboxes.Notify(ctx, tx, notice, userID); err != nil {
			return err
		}
		_, err := s.endSessions(ctx, tx, userID)
		return err
	})
}

// Unban lifts a ban, if there is one.
func (s *Service) Unban(ctx context.Context, userID int64) (*User, error) {
	return s.manage(ctx, "userUnban", userID, nil, func(ctx context.Context, tx *db.Tx) error {
		lifted, err := tx.User.Update().Where(user.ID(userID), user.Banned(true)).SetBanned(false).Save(ctx)
		if lifted == 0 {
			return err
		}
		title, body := apperr.Say("Your ban was lifted", "你的账号已解封"), apperr.Say("You can sign in again.", "你可以重新登录了。")
		return s.inboxes.Notify(ctx, tx, inbox.Notice(inbox.KindAccount, userID, title, body), userID)
	})
}

// BlankProfile takes a person's nickname, bio and avatar away, for a moderator.
func (s *Service) BlankProfile(ctx context.Context, userID int64) error {
	_, err := s.manage(ctx, "profileBlank", userID, nil, func(ctx context.Context, tx *db.Tx) error {
		nickname := "user-" + strings.ToLower(rand.Text()[:8])
		if err := tx.User.UpdateOneID(userID).SetNickname(nickname).SetFoldedNickname(nickname).ClearBio().ClearAvatar().Exec(ctx); err != nil {
			return err
		}
		s.Users.Changed(tx, userID)
		s.Nicknames.Changed(tx, userID)
		notice := inbox.Notice(inbox.KindRemoval, userID, apperr.Say("An admin cleared your profile", "管理员清除了你的个人资料"),
			apperr.Say("Your nickname is now %s. Use it to sign in.", "你的昵称已改为 %s，请用它登录。", nickname))
		notice.Channels = append(notice.Channels, inbox.SMS)
		return s.inboxes.Notify(ctx, tx, notice, userID)
	})
	return err
}

// manage makes an admin's audited change to a person, who is locked meanwhile.
func (s *Service) manage(ctx context.Context, action string, userID int64, detail any, change func(context.Context, *db.Tx) error) (*User, error) {
	if err := authz.Require(ctx, authz.UserManage, authz.Platform); err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*User, error) {
		person, err := Lock(ctx, tx, userID)
		if err != nil {
			return nil, apperr.At(err, "id")
		}
		if err := change(ctx, tx); err != nil {
			return nil, err
		}
		return public(person), audit.Record(ctx, tx, action, authz.Platform, userID, detail)
	})
}

// CreateAdmin makes a new account with the admin role. It never promotes an existing one, whose
// nickname a stranger may have taken first.
func (s *Service) CreateAdmin(ctx context.Context, nickname, password string) (*User, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.UserManage, authz.Platform))
	if check.Name("nickname", &nickname, maxNickname); check.Err() != nil {
		return nil, check.Err()
	}
	hash, err := s.hashPassword(ctx, "password", password)
	if err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*User, error) {
		person, err := s.create(ctx, tx, nickname, hash)
		if err != nil {
			return nil, err
		}
		if err := s.SetRole(ctx, tx, person.ID, authz.Platform, role.NameAdmin); err != nil {
			return nil, err
		}
		return public(person), audit.Record(ctx, tx, "adminCreate", authz.Platform, person.ID, nil)
	})
}

// SetPassword gets a person back in: it replaces their password and lifts any lock or ban.
func (s *Service) SetPassword(ctx context.Context, userID int64, password string) error {
	hash, err := s.hashPassword(ctx, "password", password)
	if err != nil {
		return err
	}
	_, err = s.manage(ctx, "passwordSet", userID, nil, func(ctx context.Context, tx *db.Tx) error {
		if err := tx.User.UpdateOneID(userID).SetBanned(false).Exec(ctx); err != nil {
			return err
		}
		return s.setPassword(ctx, tx, userID, hash, ent.Session{})
	})
	return err
}

// EnsurePassword is SetPassword, unless the person has that password already.
func (s *Service) EnsurePassword(ctx context.Context, userID int64, password string) error {
	person, err := s.DB.User.Get(ctx, userID)
	if err != nil {
		return err
	}
	if same, err := s.passwordMatches(ctx, password, person.PasswordHash); same || err != nil {
		return err
	}
	return s.SetPassword(ctx, userID, password)
}
