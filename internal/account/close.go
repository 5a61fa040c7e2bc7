package account

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/device"
	"github.com/pet-home/pethome/ent/phonecode"
	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	closedNickname = "Closed account 已注销"
	// A refusal names this many of each kind of thing.
	maxNamed = 10
)

// ErrClosed refuses to deal with a person who has closed their account.
var ErrClosed = apperr.New(apperr.InvalidState, "This person has closed their account.", "该用户已注销账号。")

// Closing is an account that is being closed. Its person is locked.
type Closing struct {
	Tx     *db.Tx
	UserID int64

	obstacles []apperr.Phrase
	kept      []stored.Image
}

// Refuse keeps the account open, and says what is in the way. Whatever has been erased is then rolled back.
func (c *Closing) Refuse(what apperr.Phrase) { c.obstacles = append(c.obstacles, what) }

// RefuseOver is Refuse for unfinished things of one kind, if there are any.
func (c *Closing) RefuseOver(english, chinese string, ids []int64) {
	if len(ids) == 0 {
		return
	}
	slices.Sort(ids)
	named := strings.Join(db.Map(ids[:min(len(ids), maxNamed)], func(id int64) string { return strconv.FormatInt(id, 10) }), ", ")
	if len(ids) > maxNamed {
		named += ", …"
	}
	c.Refuse(apperr.Say("%s (%s)", "%s（%s）", apperr.Say(english, chinese), named))
}

// Refused reports that erasing would be wasted work.
func (c *Closing) Refused() bool { return len(c.obstacles) > 0 }

// KeepPictures spares those of the person's uploads that a record which stays still shows.
func (c *Closing) KeepPictures(images ...stored.Image) { c.kept = append(c.kept, images...) }

func (c *Closing) refusal() error {
	all := c.obstacles[0]
	for _, next := range c.obstacles[1:] {
		all = apperr.Say("%s; %s", "%s；%s", all, next)
	}
	return apperr.New(apperr.InvalidState, "The account cannot close while it has %s.", "账号还有%s，暂时无法注销。", all)
}

// OnClose lets higher packages refuse to let an account close, or erase their part of it.
// They run in turn, so give them in the order of the locks that they take.
func (s *Service) OnClose(windUp ...func(context.Context, *Closing) error) {
	s.onClose = append(s.onClose, windUp...)
}

// Close ends the caller's account for good. Its row stays, without a name, for the books that refer to it.
func (s *Service) Close(ctx context.Context, password string) error {
	return s.withOwnPassword(ctx, "password", password, func(ctx context.Context, tx *db.Tx, current *ent.Session) error {
		c := &Closing{Tx: tx, UserID: current.UserID}
		if err := refuseRoles(ctx, c); err != nil {
			return err
		}
		for _, windUp := range s.onClose {
			if err := windUp(ctx, c); err != nil {
				return err
			}
		}
		if c.Refused() {
			return c.refusal()
		}
		if err := media.Disown(ctx, tx, c.UserID, c.kept); err != nil {
			return err
		}
		if err := inbox.Delete(ctx, tx, c.UserID); err != nil {
			return err
		}
		return s.erase(ctx, tx, c.UserID)
	})
}

func refuseRoles(ctx context.Context, c *Closing) error {
	roles, err := c.Tx.Role.Query().Where(role.UserID(c.UserID)).All(ctx)
	var storeIDs []int64
	for _, held := range roles {
		if held.Name == role.NameAdmin {
			c.Refuse(apperr.Say("the admin role", "管理员身份"))
		} else {
			storeIDs = append(storeIDs, held.StoreID)
		}
	}
	c.RefuseOver("a role in stores", "门店职务", storeIDs)
	return err
}

func (s *Service) erase(ctx context.Context, tx *db.Tx, userID int64) error {
	err := tx.User.UpdateOneID(userID).SetClosed(true).SetNickname(closedNickname).SetFoldedNickname(unmatchable(userID)).
		SetPasswordHash("").ClearPhone().ClearBio().ClearAvatar().ClearResetCode().ClearResetCodeUntil().ClearBanReason().Exec(ctx)
	if err != nil {
		return err
	}
	s.Users.Changed(tx, userID)
	s.Nicknames.Changed(tx, userID)
	if _, err := tx.Device.Delete().Where(device.UserID(userID)).Exec(ctx); err != nil {
		return err
	}
	// The codes go on counting against their number, or closing an account would be a way to text it without end.
	if err := tx.PhoneCode.Update().Where(phonecode.UserID(userID)).SetUserID(0).Exec(ctx); err != nil {
		return err
	}
	_, err = s.endSessions(ctx, tx, userID)
	return err
}

// unmatchable spells an id in variation selectors. Folding removes those, so no nickname or search term has any.
func unmatchable(id int64) string {
	var spelled []rune
	for ; id > 0; id /= 16 {
		spelled = append(spelled, '\uFE00'+rune(id%16))
	}
	return string(spelled)
}

// RefuseClosed is for a transaction that cannot lock the person, but has locked their wallet or one of their orders, as closing does.
func RefuseClosed(ctx context.Context, tx *db.Tx, userID int64) error {
	closed, err := tx.User.Query().Where(user.ID(userID), user.Closed(true)).Exist(ctx)
	if closed {
		return ErrClosed
	}
	return err
}
