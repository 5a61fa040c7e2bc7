package takeout

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/address"
	"github.com/pet-home/pethome/ent/auditentry"
	"github.com/pet-home/pethome/ent/cartitem"
	"github.com/pet-home/pethome/ent/device"
	"github.com/pet-home/pethome/ent/favourite"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/petprofile"
	"github.com/pet-home/pethome/ent/phonecode"
	"github.com/pet-home/pethome/ent/picture"
	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/ent/rota"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/session"
	"github.com/pet-home/pethome/ent/transfer"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/db"
)

func (s *Service) sections(ctx context.Context, me int64) []section {
	return slices.Concat(s.person(ctx, me), s.work(me), s.trade(ctx, me), s.money(me), s.talk(ctx, me))
}

func (s *Service) link(ctx context.Context, image *stored.Image) any {
	if image == nil {
		return nil
	}
	return s.media.URL(ctx, image)
}

func (s *Service) links(ctx context.Context, images []stored.Image) []any {
	return db.Map(images, func(image stored.Image) any { return s.link(ctx, &image) })
}

func (s *Service) person(ctx context.Context, me int64) []section {
	return []section{
		named("profile", rows(s.DB.User.Query().Where(user.ID(me)), func(r *ent.User) (int64, record) {
			return r.ID, record{
				"nickname": r.Nickname, "bio": r.Bio, "avatar": s.link(ctx, r.Avatar), "phone": r.Phone,
				"lastBanReason": r.BanReason, "lastBanUntil": r.BannedUntil, "createdAt": r.CreatedAt,
			}
		})),
		named("preferences", rows(s.DB.Inbox.Query().Where(inbox.ID(me)), func(r *ent.Inbox) (int64, record) {
			return r.ID, record{"sms": r.Sms, "push": r.Push, "language": r.Language}
		})),
		named("sessions", rows(s.DB.Session.Query().Where(session.UserID(me)), func(r *ent.Session) (int64, record) {
			return r.ID, record{"deviceId": id(r.DeviceID), "client": r.Client, "createdAt": r.CreatedAt, "lastUsedAt": r.LastUsedAt}
		})),
		named("devices", rows(s.DB.Device.Query().Where(device.UserID(me)), func(r *ent.Device) (int64, record) {
			return r.ID, record{"signedInAt": r.SignedInAt}
		})),
		named("phoneCodes", rows(s.DB.PhoneCode.Query().Where(phonecode.UserID(me)), func(r *ent.PhoneCode) (int64, record) {
			return r.ID, record{"phone": r.Phone, "purpose": r.Purpose, "createdAt": r.CreatedAt}
		})),
		named("addresses", rows(s.DB.Address.Query().Where(address.UserID(me)), func(r *ent.Address) (int64, record) {
			return r.ID, record{"name": r.Name, "phone": r.Phone, "region": r.Region, "detail": r.Detail, "isDefault": r.IsDefault}
		})),
		named("cart", rows(s.DB.CartItem.Query().Where(cartitem.UserID(me)), func(r *ent.CartItem) (int64, record) {
			return r.ID, record{"storeId": id(r.StoreID), "itemId": id(r.ItemID), "name": r.Name, "quantity": r.Quantity}
		})),
		named("favourites", rows(s.DB.Favourite.Query().Where(favourite.UserID(me)), func(r *ent.Favourite) (int64, record) {
			return r.ID, record{"kind": r.Kind, "itemId": id(r.ItemID), "name": r.Name, "createdAt": r.CreatedAt}
		})),
		named("petProfiles", rows(s.DB.PetProfile.Query().Where(petprofile.OwnerID(me)), func(r *ent.PetProfile) (int64, record) {
			return r.ID, record{
				"name": r.Name, "species": r.Species, "breed": r.Breed, "weightGrams": r.WeightGrams, "birthday": r.Birthday,
				"notes": r.Notes, "vaccinations": r.Vaccinations,
			}
		})),
		named("pictures", rows(s.DB.Picture.Query().Where(picture.OwnerID(me)), func(r *ent.Picture) (int64, record) {
			return r.ID, record{"url": s.link(ctx, &r.Image), "createdAt": r.CreatedAt}
		})),
	}
}

// work leaves out the details of what a person did for a store, which are about its customers.
func (s *Service) work(me int64) []section {
	return []section{
		named("roles", rows(s.DB.Role.Query().Where(role.UserID(me)), func(r *ent.Role) (int64, record) {
			return r.ID, record{"storeId": id(r.StoreID), "role": r.Name, "createdAt": r.CreatedAt}
		})),
		named("rotas", rows(s.DB.Rota.Query().Where(rota.UserID(me)), func(r *ent.Rota) (int64, record) {
			return r.ID, record{"storeId": id(r.StoreID), "shifts": r.Shifts, "daysOff": r.DaysOff}
		})),
		named("transfers", rows(s.DB.Transfer.Query().Where(transfer.UserID(me)), func(r *ent.Transfer) (int64, record) {
			return r.ID, record{"storeId": id(r.StoreID), "kind": r.Kind, "status": r.Status, "createdAt": r.CreatedAt}
		})),
		named("auditedActions", rows(s.DB.AuditEntry.Query().Where(auditentry.ActorID(me)), func(r *ent.AuditEntry) (int64, record) {
			return r.ID, record{"storeId": id(r.StoreID), "action": r.Action, "createdAt": r.CreatedAt}
		})),
	}
}
