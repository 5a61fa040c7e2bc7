package graph

import (
	"context"

	"github.com/pet-home/pethome/graph/internal/model"
)

func (r viewer) Phone(ctx context.Context, _ *model.Viewer) (*string, error) {
	return r.s.Accounts.Phone(ctx)
}

func (r mutation) PhoneCodeSend(ctx context.Context, phone, password string) (*model.DonePayload, error) {
	return done(r.s.Accounts.SendPhoneCode(ctx, phone, password))
}

func (r mutation) PhoneVerify(ctx context.Context, phone, code string) (*model.DonePayload, error) {
	return done(r.s.Accounts.VerifyPhone(ctx, phone, code))
}

func (r mutation) PhoneRemove(ctx context.Context) (*model.DonePayload, error) {
	return done(r.s.Accounts.RemovePhone(ctx))
}

func (r mutation) RecoveryCodeSend(ctx context.Context, nickname, phone string) (*model.DonePayload, error) {
	return done(r.s.Accounts.SendRecoveryCode(ctx, nickname, phone))
}

func (r mutation) UnlockByPhone(ctx context.Context, phone, code string) (*model.DonePayload, error) {
	return done(r.s.Accounts.UnlockByPhone(ctx, phone, code))
}

func (r mutation) PasswordResetByPhone(ctx context.Context, phone, code, newPassword string) (*model.SessionPayload, error) {
	return payload(r.s.Accounts.ResetPasswordByPhone(ctx, phone, code, newPassword, userAgent(ctx)))
}
