// Package authz knows who is calling, and asks Casbin what they may do.
package authz

import (
	_ "embed"
	"fmt"
	"sync"

	"github.com/casbin/casbin/v2"
	"github.com/casbin/casbin/v2/model"
	stringadapter "github.com/casbin/casbin/v2/persist/string-adapter"

	"github.com/pet-home/pethome/ent/role"
)

// Permission is a value of the schema's Permission, and a word in policy.csv.
type Permission string

// The permissions that services check.
const (
	AccountUse       Permission = "ACCOUNT_USE"
	CatalogList      Permission = "CATALOG_LIST"
	StockMove        Permission = "STOCK_MOVE"
	OrderRead        Permission = "ORDER_READ"
	OrderFulfil      Permission = "ORDER_FULFIL"
	CalendarRun      Permission = "CALENDAR_RUN"
	ChatAnswer       Permission = "CHAT_ANSWER"
	CatalogEdit      Permission = "CATALOG_EDIT"
	ServiceEdit      Permission = "SERVICE_EDIT"
	OrderManage      Permission = "ORDER_MANAGE"
	RevenueRead      Permission = "REVENUE_READ"
	StoreEdit        Permission = "STORE_EDIT"
	StaffManage      Permission = "STAFF_MANAGE"
	StoreManage      Permission = "STORE_MANAGE"
	UserManage       Permission = "USER_MANAGE"
	WalletAdjust     Permission = "WALLET_ADJUST"
	PaymentManage    Permission = "PAYMENT_MANAGE"
	DisputeRule      Permission = "DISPUTE_RULE"
	ContentModerate  Permission = "CONTENT_MODERATE"
	AnnouncementSend Permission = "ANNOUNCEMENT_SEND"
	PlatformOperate  Permission = "PLATFORM_OPERATE"
)

// Stand-ins for a store's id.
const (
	// Platform is where admins hold their role. Asking about it asks about every store at once.
	Platform int64 = 0
	// AnyStore asks whether a permission is held anywhere at all.
	AnyStore int64 = -2
)

// Grant is a role in one store.
type Grant struct {
	Role    role.Name
	StoreID int64
}

var customer = Grant{"CUSTOMER", Platform}

var (
	//go:embed model.conf
	modelText string
	//go:embed policy.csv
	policyText string

	enforcer = sync.OnceValue(func() *casbin.SyncedEnforcer {
		return must(casbin.NewSyncedEnforcer(must(model.NewModelFromString(modelText)), stringadapter.NewAdapter(policyText)))
	})
)

// Permissions lists every permission in the policy.
func Permissions() []Permission {
	var all []Permission
	for _, rule := range must(enforcer().GetFilteredPolicy(2, "allow")) {
		all = append(all, Permission(rule[1]))
	}
	return all
}

// LeastRole is the first role that holds a permission. Those above it do too.
func LeastRole(permission Permission) string {
	return must(enforcer().GetFilteredPolicy(1, string(permission), "allow"))[0][0]
}

// question is all that the model can tell about a request. People's roles are not part of the
// policy, which never changes, so its few answers are kept for good and none can go stale.
type question struct {
	role          role.Name
	heldIn, store string
	permission    Permission
}

var answers sync.Map

func (g Grant) allows(permission Permission, storeID int64) bool {
	q := question{g.Role, "own", "other", permission}
	if g.StoreID == Platform {
		q.heldIn = "*"
	}
	if storeID == g.StoreID || storeID == AnyStore {
		q.store = "own"
	}
	allowed, known := answers.Load(q)
	if !known {
		allowed = must(enforcer().Enforce(string(q.role), q.heldIn, q.store, string(q.permission)))
		answers.Store(q, allowed)
	}
	return allowed.(bool)
}

// must is for errors that only a broken embedded policy can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("access policy: %w", err))
	}
	return value
}
