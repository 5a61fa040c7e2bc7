package graph

import (
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/authz"
)

func (query) Viewer(ctx context.Context) (*model.Viewer, error) {
	if id := authz.UserID(ctx); id != 0 {
		return &model.Viewer{UserID: id}, nil
	}
	return nil, nil
}

func (r query) UserByNickname(ctx context.Context, nickname string) (*account.User, error) {
	return r.s.Accounts.ByNickname(ctx, nickname)
}

func (r query) Account(ctx context.Context, userID int64) (*account.Account, error) {
	return r.s.Accounts.Account(ctx, userID)
}

func (r viewer) User(ctx context.Context, v *model.Viewer) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, v.UserID)
}

func (viewer) IsAdmin(ctx context.Context, _ *model.Viewer) (bool, error) {
	return authz.Holds(ctx, authz.PlatformOperate, authz.Platform), nil
}

func (r viewer) Sessions(ctx context.Context, _ *model.Viewer) ([]*ent.Session, error) {
	return r.s.Accounts.Sessions(ctx)
}

func userAgent(ctx context.Context) string {
	return graphql.GetOperationContext(ctx).Headers.Get("User-Agent")
}

func (r mutation) SignUp(ctx context.Context, in account.SignUpInput) (*model.SessionPayload, error) {
	return payload(r.s.Accounts.SignUp(ctx, in, userAgent(ctx)))
}

func (r mutation) SignIn(ctx context.Context, in account.SignInInput) (*model.SessionPayload, error) {
	return payload(r.s.Accounts.SignIn(ctx, in, userAgent(ctx)))
}

func (r mutation) SessionRefresh(ctx context.Context, refreshToken string) (*model.SessionPayload, error) {
	return payload(r.s.Accounts.Refresh(ctx, refreshToken))
}

func (r mutation) SignOut(ctx context.Context) (*model.DonePayload, error) {
	return done(r.s.Accounts.EndSession(ctx, authz.From(ctx).SessionID))
}

func (r mutation) SessionEnd(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Accounts.EndSession(ctx, id))
}

func (r mutation) ProfileUpdate(ctx context.Context, in account.ProfileUpdateInput) (*model.UserPayload, error) {
	return payload(r.s.Accounts.UpdateProfile(ctx, in))
}

func (r mutation) AvatarUpload(ctx context.Context, file graphql.Upload) (*model.UserPayload, error) {
	return payload(r.s.Accounts.UploadAvatar(ctx, file.File))
}

func (r mutation) PasswordChange(ctx context.Context, in account.PasswordChangeInput) (*model.DonePayload, error) {
	return done(r.s.Accounts.ChangePassword(ctx, in))
}

func (r mutation) PasswordReset(ctx context.Context, in account.PasswordResetInput) (*model.SessionPayload, error) {
	return payload(r.s.Accounts.ResetPassword(ctx, in, userAgent(ctx)))
}

func (r mutation) UserUnlock(ctx context.Context, id int64) (*model.UserPayload, error) {
	return payload(r.s.Accounts.Unlock(ctx, id))
}

func (r mutation) UserResetCodeIssue(ctx context.Context, id int64) (*model.ResetCodePayload, error) {
	return payload(r.s.Accounts.IssueResetCode(ctx, id))
}

func (r mutation) UserBan(ctx context.Context, id int64, reason string, until *time.Time) (*model.UserPayload, error) {
	return payload(r.s.Accounts.Ban(ctx, id, account.Ban{Reason: reason, Until: until}))
}

func (r mutation) UserUnban(ctx context.Context, id int64) (*model.UserPayload, error) {
	return payload(r.s.Accounts.Unban(ctx, id))
}

type sessionFields root

func (r root) Session() generated.SessionResolver { return sessionFields(r) }

func (r sessionFields) User(ctx context.Context, s *account.Session) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, s.UserID)
}

type sessionInfoFields root

func (r root) SessionInfo() generated.SessionInfoResolver { return sessionInfoFields(r) }

func (sessionInfoFields) Current(ctx context.Context, s *ent.Session) (bool, error) {
	return s.ID == authz.From(ctx).SessionID, nil
}

func (r mutation) AccountExport(ctx context.Context) (*model.DataExportPayload, error) {
	return payload(r.s.Takeout.Link(ctx))
}

func (r mutation) AccountClose(ctx context.Context, password string) (*model.DonePayload, error) {
	return done(r.s.Accounts.Close(ctx, password))
}
