package app

import (
	"bufio"
	"errors"
	"os"

	"golang.org/x/term"

	"github.com/pet-home/pethome/internal/platform/authz"
)

type adminCommand struct {
	Nickname      string `arg:"" help:"Who to create, or whose password to reset."`
	AdminPassword string `placeholder:"PASSWORD" help:"The password to set. Asked for, or read from standard input, unless given."`
}

func (c adminCommand) Run(in invocation) error {
	return in.beside(func(a *App) error {
		ctx := authz.AsOperator(in.ctx)
		if a.DB.Home.Demo == nil {
			if err := a.claimMode(ctx); err != nil {
				return err
			}
		}
		password, err := c.password(in)
		if err != nil {
			return err
		}
		existing, err := a.Accounts.ByNickname(ctx, c.Nickname)
		if err != nil {
			return err
		}
		if existing == nil {
			if _, err = a.Accounts.CreateAdmin(ctx, c.Nickname, password); err == nil {
				in.print("Created the admin %s.", c.Nickname)
			}
		} else if err = a.Accounts.SetPassword(ctx, existing.ID, password); err == nil {
			in.print("Reset the password of %s, lifted any lock or ban, and ended their sessions. Their roles are as before.", existing.Nickname)
		}
		return err
	})
}

func (c adminCommand) password(in invocation) (string, error) {
	if c.AdminPassword != "" {
		return c.AdminPassword, nil
	}
	if keyboard, ok := in.stdin.(*os.File); ok && term.IsTerminal(int(keyboard.Fd())) {
		in.print("Password for %s:", c.Nickname)
		typed, err := term.ReadPassword(int(keyboard.Fd()))
		return string(typed), err
	}
	lines := bufio.NewScanner(in.stdin)
	if !lines.Scan() {
		return "", errors.Join(errors.New("give the password on standard input or in PETHOME_ADMIN_PASSWORD"), lines.Err())
	}
	return lines.Text(), nil
}
